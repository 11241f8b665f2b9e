import type { Store, Stretch } from '../../core/store.js';
import type { Detector, FindingType } from './detector.js';
import { byTask, examine } from './examine.js';
import { type RunFindings, runFindingsOf } from './run-findings.js';
import type { ToolGuide } from './tool-guide.js';

export interface Batch {
  stretch: Stretch;
  guide: ToolGuide;
}

/** Both give the findings in a batch, one task's trials at a time. */
export interface Examiner {
  /** Runs the detectors, and keeps what they find. */
  examine(batch: Batch): AsyncIterable<RunFindings[]>;
  /** Gives up what was kept. Where another process examined the batch, or there was no room, it examines it. */
  recall(batch: Batch): AsyncIterable<RunFindings[]>;
}

/** The findings of some tens of thousands of runs. The bound keeps memory flat for a store of any size. */
const mostKeptCharacters = 24_000_000;

export function examinerOf(store: Store, detectors: readonly Detector[]): Examiner {
  const kept = new Map<string, string[]>();
  const types = new Map<string, FindingType>();
  let room = mostKeptCharacters;

  async function* findingsIn({ stretch, guide }: Batch): AsyncIterable<RunFindings[]> {
    for await (const trials of byTask(store.traces.read({ stretch })))
      yield examine(trials, guide, detectors).map(runFindingsOf);
  }

  /** As text, since a part of a string would keep its whole run in memory. Each type is kept once. */
  function packed(trials: readonly RunFindings[]): string {
    for (const { type } of trials.flatMap(({ findings }) => findings))
      if (!types.has(type.id)) types.set(type.id, structuredClone(type));
    const runs = trials.map((run) => ({
      ...run,
      findings: run.findings.map((one) => ({ ...one, type: one.type.id })),
    }));
    return JSON.stringify(runs);
  }

  function unpacked(text: string): RunFindings[] {
    const trials = JSON.parse(text);
    for (const { findings } of trials) for (const finding of findings) finding.type = types.get(finding.type);
    return trials;
  }

  return {
    async *examine(batch) {
      const tasks: string[] = [];
      for await (const trials of findingsIn(batch)) {
        if (room > 0) {
          tasks.push(packed(trials));
          room -= tasks.at(-1)?.length ?? 0;
        }
        yield trials;
      }
      if (room > 0) kept.set(batch.stretch.first.id, tasks);
    },

    async *recall(batch) {
      const tasks = kept.get(batch.stretch.first.id);
      kept.delete(batch.stretch.first.id);
      if (!tasks) return yield* findingsIn(batch);
      for (const task of tasks) yield unpacked(task);
    },
  };
}
