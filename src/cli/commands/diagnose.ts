import type { ModelWork } from '../../learn/report/fields.js';
import type { Definition, NextStep, StoreFlags } from '../command.js';
import { type EffectFlags, effectOptions, effectsOf } from '../effect-input.js';
import { noRuns } from '../empty-store.js';
import { forRealStep, sameModel } from '../next/model.js';
import { modelSettings } from '../options.js';
import { type ReadingFlags, readingOptions } from '../reading-options.js';
import { importPaths, nothingRead, type TraceFlags, traceOptions } from '../trace-input.js';
import { pageOf } from '../views/page.js';

type Flags = TraceFlags & EffectFlags & StoreFlags & ReadingFlags;

export const diagnose: Definition<Flags> = {
  usage: 'diagnose [paths...]',
  summary: 'List where and why each failed run went wrong, without writing lessons',
  examples: ['diagnose ./traces', 'diagnose results.json.gz --model local --json'],
  usual: ['model', 'pass-if', 'outcomes', 'dry-run', 'max-cost'],
  options: () => [...effectOptions(), ...traceOptions(), ...readingOptions()],

  async action(invocation) {
    const {
      args: [paths = []],
      options,
      scope,
    } = invocation;
    const [app, { checkModelWork }, { decisiveFaults }, { diagnoseView }] = await Promise.all([
      import('../../learn/index.js'),
      import('../../learn/options.js'),
      import('../../browse/decisive-faults.js'),
      import('../views/diagnose.js'),
    ]);
    const settings = { ...modelSettings(options), effects: effectsOf(options) };
    checkModelWork(settings);
    const ids: string[] | undefined = paths.length > 0 ? [] : undefined;
    const imported = await importPaths(invocation, ids);
    if (ids?.length === 0) throw nothingRead(paths, imported);
    const store = await invocation.store();

    const { tasks, ...work } = await app.diagnose(store, {
      ...settings,
      ...scope,
      only: ids,
    });
    if (tasks === 0) throw noRuns();
    const diagnoses = await decisiveFaults(store, ids);
    const { skipped } = imported;
    return {
      json: { diagnoses, skipped, ...work },
      next: () => nextStep(work, options),
      status: work.stopped ? 1 : undefined,
      text: diagnoseView(diagnoses, { ...pageOf(), skipped, work }),
    };
  },
};

function nextStep({ model, estimate, stopped }: ModelWork, flags: Flags): NextStep | undefined {
  if (stopped) return undefined;
  if (estimate) return forRealStep(flags, estimate.cost);
  return {
    purpose: 'Next, group these failures into types and write lessons:',
    command: ['learn', ...(model === undefined ? [] : sameModel(flags))],
  };
}
