import { pathToFileURL } from 'node:url';
import { Option } from 'commander';
import type { Definition, StoreFlags } from '../command.js';
import { situationOf } from '../next/situation.js';
import { browseStep, reviewStep } from '../next/steps.js';
import { counted } from '../views/text.js';

export const report: Definition<StoreFlags & { out: string }> = {
  usage: 'report',
  summary: 'Write the findings as one HTML file to share',
  examples: ['report', 'report --agent support --out march.html'],
  options: () => [
    new Option('--out <file>', 'the file to write; it opens in a browser with no server or network').default(
      'unrepeat-report.html',
    ),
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
        ? 'The report is empty.'
        : 'It quotes requests and faulty steps, so read it before you share it.';
    return {
      json: written,
      text: `Wrote ${file}: ${held.join(', ')}.\n${note}\nOpen it in a browser: ${pathToFileURL(file)}`,
      next: async () => reviewStep(await situationOf(await store(), options)) ?? browseStep,
      needsNoRuns: experiments > 0,
    };
  },
};
