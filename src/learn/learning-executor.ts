import { setImmediate } from 'node:timers/promises';
import type { Executor } from '../core/executor.js';
import { type Scope, toScope } from '../core/scope.js';
import type { Store } from '../core/store.js';
import { inProcess } from '../platform/jobs/in-process.js';
import type { Detector } from './examine/detector.js';
import { detectors as builtIn } from './examine/detectors/index.js';
import type { Effects } from './examine/tool-guide.js';
import { asAllowed, forDetectors } from './store-views.js';
import type { StudySettings } from './study/workshop.js';
import { type LearningUnits, learningUnits } from './units.js';

export interface DiagnoseOptions
  extends Partial<Pick<Scope, 'signal' | 'emit'>>,
    Pick<StudySettings, 'reference'> {
  /** Says which tools only read and which write. It overrides both declarations and guesses. */
  effects?: Effects;
  /** Run after the built-in ones. */
  detectors?: readonly Detector[];
}

const labels: Record<keyof LearningUnits, string> = {
  survey: 'Reading',
  weigh: 'Weighing',
  diagnose: 'Diagnosing',
  name: 'Naming',
  teach: 'Writing lessons',
  keep: 'Saving',
  withdraw: 'Saving',
};

export function detectorUnits(store: Store, { detectors = [], reference }: DiagnoseOptions): LearningUnits {
  return learningUnits(forDetectors(asAllowed(store, { reference })), [...builtIn, ...detectors]);
}

/** Runs in this process, shows progress, and stops between units when asked. A blocking store never yields, so this does. */
export function learningExecutor(
  store: Store,
  options: Omit<DiagnoseOptions, 'effects'> = {},
): Executor<LearningUnits> {
  const executor = inProcess(detectorUnits(store, options));
  const { signal, emit } = toScope(options);
  return {
    async map(unit, inputs) {
      const results = [];
      for (const input of inputs) {
        await setImmediate();
        signal.throwIfAborted();
        results.push(...(await executor.map(unit, [input])));
        emit({ type: 'progress', label: labels[unit], done: results.length, total: inputs.length });
      }
      return results;
    },
  };
}
