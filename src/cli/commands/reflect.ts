import { setTimeout as sleep } from 'node:timers/promises';
import { Option } from 'commander';
import { messageOf, UsageError } from '../../core/errors.js';
import type { ReflectOptions, Round } from '../../lab/identity/reflect/index.js';
import type { Definition, Group, Result } from '../command.js';
import { type EffectFlags, effectOptions, effectsOf } from '../effect-input.js';
import { except, type ModelFlags, modelOptions, modelSettings, period, wholeNumber } from '../options.js';
import { pageOf } from '../views/page.js';

interface Flags extends ReflectOptions, ModelFlags, EffectFlags {
  dryRun?: boolean;
  every?: number;
  beside?: string;
  rounds?: number;
}

const width = (): number => pageOf({}, 160).width;

/** A reply that could not be used means that the job was not done. */
function resultOf(json: Result['json'], rounds: readonly Round[], text: string): Result {
  if (!rounds.some(({ skipped }) => skipped.some(({ outcome }) => outcome === 'unusable')))
    return { json, text };
  const advice = 'Failures with no usable reply stay open. Run it again, or with a stronger --model.';
  return { json, text: `${text}\n\n${advice}`, status: 1 };
}

const start: Definition<Flags> = {
  usage: 'start <folder>',
  summary: "Edit a folder's SOUL.md, AGENTS.md and MEMORY.md by the agent's recent failures",
  examples: [
    'reflect ./agent --dry-run',
    'reflect ./agent --model local --every 1d',
    'reflect ./bold --beside ./careful --model local',
  ],
  options: () => [
    new Option('--dry-run', 'show the edits, and make none'),
    new Option('--recent <n>', 'how many of the latest runs are read (default: 200)').argParser(
      wholeNumber(1),
    ),
    new Option('--max-edits <n>', 'in one round (default: 5)').argParser(wholeNumber(1)),
    new Option('--every <time>', 'such as 1d; the caps hold for each round')
      .argParser(period)
      .conflicts(['beside', 'dryRun']),
    new Option('--beside <folder>', 'take copies of both through the same history, and write nothing'),
    new Option('--rounds <n>', 'into which --beside cuts the history (default: 3)').argParser(wholeNumber(1)),
    ...effectOptions(),
    ...except(modelOptions(), 'actor-model', 'evaluator-model', 'user-model'),
  ],

  async action({ args: [folder], options, scope, store }) {
    const [app, views] = await Promise.all([
      import('../../lab/identity/reflect/index.js'),
      import('../views/edits.js'),
    ]);
    const { every, beside, rounds } = options;
    const settings = { ...modelSettings(options), effects: effectsOf(options), ...scope };
    if (beside !== undefined) {
      const report = await app.reflectBeside(await store(), [`${folder}`, beside], settings);
      return resultOf(report, report.rounds.flat(), views.besideText(report, width()));
    }
    if (rounds) throw new UsageError('--rounds goes with --beside. Add that, or leave it out.');
    const once = async (): Promise<Result> => {
      const report = await app.reflect(await store(), `${folder}`, settings);
      const waits = report.edits.some(({ status }) => status === 'waiting');
      const next = waits ? '\n\nTo make one that waits: unrepeat reflect approve FOLDER ID' : '';
      return resultOf(report, [report], views.roundText(report, width()) + next);
    };
    let last = await once();
    while (every && !scope.signal.aborted) {
      scope.emit({ type: 'notice', message: last.text });
      await sleep(every, undefined, scope).catch(() => {});
      if (!scope.signal.aborted)
        last = await once().catch((error) => ({
          json: last.json,
          text: `This round failed: ${messageOf(error)}`,
        }));
    }
    return every ? { ...last, text: '' } : last;
  },
};

const reviewing = (
  usage: string,
  summary: string,
  example: string,
  act: (folder: string, id?: string) => Promise<Round['edits']>,
): Definition => ({
  usage,
  summary,
  examples: [example],
  async action({ args: [folder, id] }) {
    const [edits, { roundText }] = await Promise.all([
      act(`${folder}`, id as string | undefined),
      import('../views/edits.js'),
    ]);
    const text =
      edits.length > 0 ? roundText({ edits, skipped: [] }, width()) : 'No edit has been made here.';
    return { json: { edits }, text };
  },
});

const review = () => import('../../lab/identity/reflect/review.js');

export const reflect: Group = {
  usage: 'reflect',
  summary: "Propose small edits to an agent's identity files, and approve or undo them",
  commands: [
    start,
    reviewing('log <folder>', 'List the edits, the latest last', 'reflect log ./agent', async (folder) =>
      (await review()).editsIn(folder),
    ),
    reviewing(
      'approve <folder> <id>',
      'Make an edit that waits',
      'reflect approve ./agent 3f9a',
      async (folder, id) => {
        const { approveEdit } = await review();
        return [await approveEdit(folder, `${id}`)];
      },
    ),
    reviewing(
      'undo <folder> [id]',
      'Take back an edit, by default the latest, or decline one that waits',
      'reflect undo ./agent',
      async (folder, id) => {
        const { undoEdit } = await review();
        return [await undoEdit(folder, id)];
      },
    ),
  ],
};
