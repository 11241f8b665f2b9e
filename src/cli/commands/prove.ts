import { Option } from 'commander';
import { UsageError } from '../../core/errors.js';
import type { ProveReport } from '../../prove/report.js';
import type { ProveSettings } from '../../prove/settings.js';
import { distributable } from '../cluster-options.js';
import type { NextStep, StoreFlags } from '../command.js';
import { type EffectFlags, effectOptions, effectsOf } from '../effect-input.js';
import { sameModel } from '../next/model.js';
import { situationOf } from '../next/situation.js';
import { lessonsStep } from '../next/steps.js';
import {
  except,
  type ModelFlags,
  modelOptions,
  modelSettings,
  repeated,
  share,
  wholeNumber,
  wordList,
} from '../options.js';
import { atTerminal, taskOptions } from '../task-options.js';
import { pageOf } from '../views/page.js';

interface Flags extends Omit<ProveSettings, 'tasks' | 'tools'>, ModelFlags, EffectFlags, StoreFlags {
  tools?: string;
  regressions?: string[];
  allow?: number;
  verbose?: boolean;
}

export const prove = distributable<Flags>({
  usage: 'prove [tasks]',
  summary: 'Test whether lessons help, by replaying recorded runs or on tasks',
  details:
    'With no tasks, it replays single steps of the stored runs with and without each lesson, and executes nothing. With tasks, which are given as for `run`, it runs the agent both ways. A lesson that helps becomes proven, and one that harms is retired.',
  examples: [
    'prove --model openai:gpt-5-mini --max-cost 2',
    'prove house-rules --split validation --model local --lessons 3f9a,41cf --placebo',
    'prove --regressions regressions.jsonl --instructions prompt.md --model openai:gpt-5-mini',
  ],
  usual: ['model', 'lessons', 'max-cost', 'placebo', 'read-only'],
  options: () => [
    new Option(
      '--lessons <ids>',
      'the lessons to test (default: all candidate and active ones, and those whose last test is out of date)',
    ).argParser(wordList),
    new Option('--together', "test the lessons as one set; no lesson's status changes"),
    new Option('--placebo', 'also require a lesson to beat advice that says nothing useful'),
    new Option(
      '--pairs <n>',
      'the most pairs of attempts, with and without the lesson, for each lesson (default: 250)',
    ).argParser(wholeNumber(1)),
    new Option('--read-only', 'only report: change no lesson, and store no result'),
    ...[
      new Option('--instructions <file>', 'replay with this system prompt instead of the recorded one'),
      new Option('--tools <file>', "replay with these tools' JSON schemas instead of the recorded ones"),
      ...effectOptions(),
    ].map((option) => option.helpGroup('Replay:')),
    ...[
      new Option(
        '--regressions <file>',
        'retry the failures that `export --type` saved, and exit with 3 if a type is back; may be repeated',
      )
        .argParser(repeated)
        .conflicts(['together', 'placebo', 'pairs']),
      new Option(
        '--allow <share>',
        "the share of a type's failures that may recur before it counts as back (default: 0.2)",
      ).argParser(share),
    ].map((option) => option.helpGroup('Regression tests for CI:')),
    ...except(
      taskOptions(),
      'trials',
      'memory',
      'examples',
      'reflector',
      'principles',
      'documents',
      'critics',
    ),
    ...modelOptions(),
  ],

  async action({ args: [tasks], options, scope, store }) {
    const { regressions, allow, instructions, tools, ...rest } = options;
    if (allow !== undefined && !regressions)
      throw new UsageError(
        '--allow applies only to a regression test. Add --regressions FILE, or leave it out.',
      );
    const [{ readReplacements }, views] = await Promise.all([
      import('../../prove/replacements.js'),
      import('../views/prove.js'),
    ]);
    const settings = {
      ...modelSettings(rest),
      ...(await readReplacements({ instructions, tools })),
      tasks: tasks as string | undefined,
      effects: effectsOf(options),
      ...(await atTerminal(options)),
    };
    async function carryOut() {
      if (regressions) {
        const { gate } = await import('../../prove/gate/index.js');
        return gate(await store(), { ...settings, regressions, allow }, scope);
      }
      const { prove } = await import('../../prove/index.js');
      return prove(await store(), settings, scope);
    }
    const report = await carryOut();
    const page = pageOf();
    return {
      json: report,
      text: 'types' in report ? views.gateView(report, page) : views.proveView(report, page),
      async next() {
        if ('types' in report || report.errors > 0) return undefined;
        return rewriteStep(report, options) ?? lessonsStep(await situationOf(await store(), options));
      },
      status: exitStatusOf(report),
    };
  },
});

function rewriteStep({ results, readOnly }: ProveReport, flags: Flags): NextStep | undefined {
  const [lesson] =
    results.find(
      ({ lessons, proof }) => lessons.length === 1 && proof?.broken.length && proof.decision !== 'helps',
    )?.lessons ?? [];
  if (readOnly || !lesson) return undefined;
  return {
    purpose: 'Next, have the model reword a lesson that broke some tasks:',
    command: ['lessons', 'rewrite', lesson.id, ...sameModel(flags)],
  };
}

function exitStatusOf({ back, errors }: { back: readonly unknown[]; errors: number }): 1 | 3 | undefined {
  if (back.length > 0) return 3;
  return errors > 0 ? 1 : undefined;
}
