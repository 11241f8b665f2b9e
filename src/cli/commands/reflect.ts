import { setTimeout as sleep } from 'node:timers/promises';
import { Option } from 'commander';
import { messageOf, UsageError } from '../../core/errors.js';
import type { ReflectOptions, Round } from '../../lab/identity/reflect/index.js';
import type { Definition, Group, Result, StoreFlags } from '../command.js';
import { type EffectFlags, effectOptions, effectsOf } from '../effect-input.js';
import { afterReflecting } from '../next/after-reflecting.js';
import { nextStepText } from '../next/step.js';
import { except, type ModelFlags, modelOptions, modelSettings, period, wholeNumber } from '../options.js';
import { terminalWidth } from '../views/page.js';

interface Flags extends ReflectOptions, ModelFlags, EffectFlags, StoreFlags {
  dryRun?: boolean;
  every?: number;
  beside?: string;
  rounds?: number;
}

const width = (): number => terminalWidth(160);

/** A reply that could not be used means that the job was not done. */
function resultOf(json: Result['json'], rounds: readonly Round[], text: string): Result {
  if (!rounds.some(({ skipped }) => skipped.some(({ outcome }) => outcome === 'unusable')))
    return { json, text };
  const advice =
    'The model gave no usable reply for some failures. Run the command again, perhaps with a stronger --model.';
  return { json, text: `${text}\n\n${advice}`, status: 1 };
}

const start: Definition<Flags> = {
  usage: 'start <folder>',
  summary: "Edit a folder's SOUL.md, AGENTS.md and MEMORY.md to prevent the agent's recent failures",
  examples: [
    'reflect ./agent --dry-run',
    'reflect ./agent --model local --every 1d',
    'reflect ./bold --beside ./careful --model local',
  ],
  usual: ['model', 'dry-run', 'recent', 'max-edits'],
  options: () => [
    new Option('--dry-run', 'show the edits without making them; a model is still called'),
    new Option('--recent <n>', 'how many of the latest runs to read (default: 200)').argParser(
      wholeNumber(1),
    ),
    new Option('--max-edits <n>', 'the most edits to make in one round (default: 5)').argParser(
      wholeNumber(1),
    ),
    new Option(
      '--every <time>',
      'repeat at this interval, such as 1d; --max-cost and --max-tokens apply to each round',
    )
      .argParser(period)
      .conflicts(['beside', 'dryRun']),
    new Option(
      '--beside <folder>',
      'compare the edits that this second folder would get from the same runs, and change neither',
    ),
    new Option('--rounds <n>', 'how many rounds --beside splits the runs into (default: 3)').argParser(
      wholeNumber(1),
    ),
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
      const result = resultOf(report, [report], views.roundText(report, width()));
      return { ...result, next: () => afterReflecting(`${folder}`, report) };
    };
    let last = await once();
    while (every && !scope.signal.aborted) {
      const step = await last.next?.();
      const message = step ? `${last.text}\n\n${nextStepText(step, options)}` : last.text;
      scope.emit({ type: 'notice', message });
      await sleep(every, undefined, scope).catch(() => {});
      if (!scope.signal.aborted)
        last = await once().catch((error) => ({
          json: last.json,
          text: `This round failed: ${messageOf(error)}`,
        }));
    }
    return every ? { ...last, text: '', next: undefined } : last;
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
  summary: "Propose edits to an agent's SOUL.md, AGENTS.md and MEMORY.md",
  commands: [
    start,
    reviewing('log <folder>', 'List the edits, the latest last', 'reflect log ./agent', async (folder) =>
      (await review()).editsIn(folder),
    ),
    reviewing(
      'approve <folder> <id>',
      'Apply an edit that is waiting for approval',
      'reflect approve ./agent 3f9a',
      async (folder, id) => {
        const { approveEdit } = await review();
        return [await approveEdit(folder, `${id}`)];
      },
    ),
    reviewing(
      'undo <folder> [id]',
      'Undo an edit (by default the latest), or decline one that is waiting',
      'reflect undo ./agent',
      async (folder, id) => {
        const { undoEdit } = await review();
        return [await undoEdit(folder, id)];
      },
    ),
  ],
};
