import { withoutAdvice } from '../../core/advice.js';
import { unique } from '../../core/lists.js';
import type { StoredTrace, Stretch } from '../../core/store.js';
import { noOutcomes, type Outcomes } from '../diagnose/weighing.js';
import type { Solved } from '../write/material.js';
import { byTask, outcomeOf } from './examine.js';
import { acceptedCalls, requestOf } from './run.js';
import { Stretches } from './stretches.js';
import { type Effects, type ToolGuide, ToolSurvey } from './tool-guide.js';

/** What a first reading of all the traces settles. */
export interface Survey {
  outcomes: Outcomes;
  tasks: number;
  guide: ToolGuide;
  /** Between them they hold all the traces. */
  stretches: Stretch[];
  /** Ids of one trace for each task in a sample that covers every tool. */
  background: string[];
}

const sample = { anyTask: 200, forEachTool: 40, atMost: 1000 };

export async function survey(traces: AsyncIterable<StoredTrace>, effects?: Effects): Promise<Survey> {
  const tools = new ToolSurvey();
  const found: Omit<Survey, 'guide' | 'stretches'> = {
    outcomes: { ...noOutcomes },
    tasks: 0,
    background: [],
  };
  const stretches = new Stretches();
  const sampled = new Map<string, number>();
  let lastTask: string | undefined;
  for await (const trials of byTask(traces)) {
    for (const trace of trials) {
      tools.see(trace);
      found.outcomes[outcomeOf(trace)]++;
    }
    stretches.add(trials);

    const witness = trials.find(({ reference, verdict }) => reference?.calls || verdict?.passed) ?? trials[0];
    if (!witness || witness.taskKey === lastTask) continue;
    lastTask = witness.taskKey;
    found.tasks++;
    if (found.background.length >= sample.atMost) continue;
    const names = unique(solvedOf(witness).calls.map(({ name }) => name));
    const isRare = names.some((name) => (sampled.get(name) ?? 0) < sample.forEachTool);
    if (found.tasks > sample.anyTask && !isRare) continue;
    found.background.push(witness.id);
    for (const name of names) sampled.set(name, (sampled.get(name) ?? 0) + 1);
  }
  return { ...found, stretches: stretches.all, guide: tools.guide(effects) };
}

export function solvedOf({ taskKey, trajectory, reference, verdict }: StoredTrace): Solved {
  const calls = reference?.calls ?? (verdict?.passed ? acceptedCalls(trajectory) : []);
  return {
    task: taskKey,
    request: requestOf(trajectory),
    opening: withoutAdvice(trajectory.task.input),
    calls,
  };
}
