import { Option } from 'commander';
import type { Definition } from '../command.js';
import { counted } from '../views/text.js';

export const report: Definition<{ out: string; agent?: string }> = {
  usage: 'report',
  summary: 'Write the overview, types, lessons and experiments as one HTML file',
  examples: ['report', 'report --agent support --out march.html'],
  options: () => [
    new Option('--out <file>', 'it opens with no server or network').default('unrepeat-report.html'),
  ],

  async action({ options, scope, store }) {
    const { writeReport } = await import('../../browse/report.js');
    const written = await writeReport(await store(), options, scope);
    const { file, runs, types, lessons, experiments } = written;
    const held = [
      counted(runs, 'run'),
      counted(types, 'failure type'),
      counted(lessons, 'lesson'),
      counted(experiments, 'experiment'),
    ];
    const note =
      runs + lessons + experiments === 0
        ? 'The report is empty. `unrepeat learn ./traces` fills it.'
        : 'It quotes requests and faulty steps, so read it before you send it round.';
    return { json: written, text: `Wrote ${file}: ${held.join(', ')}.\n${note}` };
  },
};
