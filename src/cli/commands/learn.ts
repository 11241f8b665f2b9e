import type { Placement } from '../../platform/jobs/operation.js';
import { distributable } from '../cluster-options.js';
import type { StoreFlags } from '../command.js';
import { type EffectFlags, effectOptions, effectsOf } from '../effect-input.js';
import { noRuns } from '../empty-store.js';
import { situationOf } from '../next/situation.js';
import { modelSettings } from '../options.js';
import { type ProjectFlags, storeToLearnFrom } from '../project-input.js';
import { type ReadingFlags, readingOptions } from '../reading-options.js';
import { importPaths, nothingRead, readAny, type TraceFlags, traceOptions } from '../trace-input.js';
import { slicingOf, type TrendFlags, trendOptions } from '../trend-input.js';
import { pageOf } from '../views/page.js';

type Flags = TraceFlags & EffectFlags & TrendFlags & StoreFlags & ReadingFlags & ProjectFlags & Placement;

export const learn = distributable<Flags>({
  usage: 'learn [paths...]',
  summary: 'Read traces, find what keeps going wrong, and write lessons',
  details:
    'Each path is a file, a folder, a glob, or - for standard input. With no path it learns from the runs that are already stored. With no --model it uses only its built-in detectors, and nothing leaves this machine.',
  examples: [
    'learn ./traces',
    'learn --model openai:gpt-5-mini --dry-run',
    'learn --model batch:./batch',
    'learn results.json.gz --reads escalate,think --since 7d --json',
  ],
  usual: ['model', 'pass-if', 'outcomes', 'dry-run', 'max-cost', 'since'],
  options: () => [...effectOptions(), ...trendOptions(), ...traceOptions(), ...readingOptions()],

  async action(invocation) {
    const {
      args: [paths = []],
      options,
      scope,
    } = invocation;
    const [app, { checkModelWork }, { learnView }, { afterLearning }] = await Promise.all([
      import('../../learn/index.js'),
      import('../../learn/options.js'),
      import('../views/learn.js'),
      import('../next/after-learning.js'),
    ]);
    const settings = { ...modelSettings(options), effects: effectsOf(options), trends: slicingOf(options) };
    checkModelWork(settings);
    const imported = await importPaths(invocation);
    const { added, skipped } = imported;
    if (paths.length > 0 && !readAny(imported)) throw nothingRead(paths, imported);
    const store = await storeToLearnFrom(invocation);
    const report = await app.learn(store, { ...settings, ...scope });
    if (report.trajectories === 0) throw noRuns();
    return {
      json: { ...report, added, skipped },
      text: learnView(report, { ...pageOf(), skipped }),
      next: async () => afterLearning(report, await situationOf(store, options), options),
      status: report.stopped ? 1 : undefined,
    };
  },
});
