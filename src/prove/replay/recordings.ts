import type { Store, StoredTrace } from '../../core/store.js';
import type { Fault } from '../../core/taxonomy.js';
import { detectors } from '../../learn/examine/detectors/index.js';
import { byTask, type Examined, examine } from '../../learn/examine/examine.js';
import { type Effects, ToolSurvey } from '../../learn/examine/tool-guide.js';
import { forDetectors } from '../../learn/store-views.js';
import { accounts, readTaxonomy, type Taxonomy } from '../../learn/taxonomy/index.js';
import { ToolHabits } from './tool-habits.js';

/** A stored run, with the agent's faults as every author has them now. */
export interface Recording extends Examined {
  faults: readonly Fault[];
}

export interface Recordings {
  taxonomy: Taxonomy;
  habits: ToolHabits;
  /** One task's trials at a time. */
  tasks(): AsyncIterable<Recording[]>;
  get(trajectory: string): Promise<Recording | undefined>;
}

export async function recordingsIn(given: Store, effects?: Effects): Promise<Recordings> {
  const store = forDetectors(given);
  const taxonomy = await readTaxonomy(store);
  const survey = new ToolSurvey();
  const habits = new ToolHabits();
  for await (const trace of store.traces.read()) {
    survey.see(trace);
    habits.see(trace.trajectory);
  }
  const guide = survey.guide(effects);

  async function read(trials: readonly StoredTrace[]): Promise<Recording[]> {
    const faults = new Map<string, Fault[]>();
    for await (const account of accounts(store, taxonomy, { ids: trials.map(({ id }) => id) }))
      faults.set(
        account.head.id,
        account.faults.filter(({ type }) => type && !taxonomy.type(type)?.blame),
      );
    return examine(trials, guide, detectors).map((one) => ({
      ...one,
      faults: faults.get(one.trace.id) ?? [],
    }));
  }

  return {
    taxonomy,
    habits,
    async *tasks() {
      for await (const trials of byTask(store.traces.read())) yield read(trials);
    },
    async get(id) {
      for await (const { taskKey } of store.traces.heads({ ids: [id] })) {
        for await (const trials of byTask(store.traces.read({ taskKey }))) {
          const at = trials.findIndex((trace) => trace.id === id);
          if (at >= 0) return (await read(trials))[at];
        }
      }
      return undefined;
    },
  };
}
