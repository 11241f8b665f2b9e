import { UsageError } from '../../core/errors.js';
import type { Executor } from '../../core/executor.js';
import type { Store } from '../../core/store.js';
import { mergeSignals, type Signal, signalsOf } from '../diagnose/weighing.js';
import type { Batch, Examiner } from './examiner.js';
import { type Survey, survey } from './survey.js';
import type { Effects, ToolGuide } from './tool-guide.js';

export interface Examination {
  survey: Survey;
  /** Between them they hold every run. */
  batches: Batch[];
  /** For each type of finding, the runs that have it. */
  signals: Signal[];
}

export type ExamineUnits = {
  survey(input: { effects?: Effects }): Promise<Survey>;
  examine(batch: Batch): Promise<Signal[]>;
};

const signalsAtOnce = 2000;

/** Works out which tools write, and then runs the detectors over every run. */
export async function examine(executor: Executor<ExamineUnits>, effects: Effects = {}): Promise<Examination> {
  const [survey] = await executor.map('survey', [{ effects }]);
  if (!survey) throw new Error('The executor gave no result for the survey.');
  checkEffects(effects, survey.guide);
  const batches = survey.stretches.map((stretch) => ({ stretch, guide: survey.guide }));
  const signals = await executor.map('examine', batches);
  return { survey, batches, signals: mergeSignals(signals.flat()) };
}

export function examineUnits(store: Store, examiner: Examiner): ExamineUnits {
  return {
    survey: ({ effects }) => survey(store.traces.read(), effects),

    async examine(batch) {
      let signals: Signal[] = [];
      let merged = 0;
      for await (const trials of examiner.examine(batch)) {
        for (const signal of signalsOf(trials)) signals.push(signal);
        if (signals.length < 2 * merged + signalsAtOnce) continue;
        signals = mergeSignals(signals);
        merged = signals.length;
      }
      return mergeSignals(signals);
    },
  };
}

function checkEffects(effects: Effects, guide: ToolGuide): void {
  const names = guide.map(({ name }) => name);
  const unknown = Object.keys(effects).find((name) => !names.includes(name));
  if (unknown === undefined) return;
  throw new UsageError(
    `No stored run has a tool named "${unknown}". The tools are: ${names.join(', ') || 'none'}.`,
  );
}
