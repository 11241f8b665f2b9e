// On recorded conversations: how often each cheap trigger fires, and which writes a guard would have held.
// The guard is `'*': 'second-look'`, with lessons that `learn` wrote, with no model, from the other four fifths of the tasks.
// Usage: npx tsx bench/recorded-conversations.ts TRACES…   (each file is a set by itself)
import { basename } from 'node:path';
import { type Guarding, guardsOn } from '../src/attach/watch/guards.js';
import { cheapTriggers, type Trigger } from '../src/attach/watch/triggers.js';
import { rate, table } from '../src/cli/views/text.js';
import type { Intervention } from '../src/core/intervention.js';
import { inUse } from '../src/core/lesson.js';
import { toScope } from '../src/core/scope.js';
import type { Trace, Trajectory } from '../src/core/trial.js';
import { type Action, accepted, actionsOf } from '../src/learn/examine/actions.js';
import { compareWrites } from '../src/learn/examine/comparison.js';
import { type ToolGuide, ToolSurvey } from '../src/learn/examine/tool-guide.js';
import { learn } from '../src/learn/index.js';
import { lessonsOnTool } from '../src/lessons/recall/on-tool.js';
import { storeOf, tracesIn } from './stores.js';

const [scope, folds] = [toScope(), 5];
const tallies = new Map<string, Map<string, boolean[]>>();

function tally(row: string, column: string, isSo: boolean): void {
  const cells = tallies.get(row) ?? new Map<string, boolean[]>();
  tallies.set(row, cells.set(column, [...(cells.get(column) ?? []), isSo]));
}

/** A trigger is asked only where the agent took another step. */
const fires = ({ sign }: Trigger, { steps }: Trajectory): boolean =>
  steps.some(({ role }, at) => {
    const before = steps.slice(0, at);
    return (
      role === 'assistant' && before.some((step) => step.role === role) && sign(before, scope) !== undefined
    );
  });

/** The indexes and tools of the calls before which a lesson on that tool had been shown, since the user last spoke. */
async function guardedIn({ steps, tools }: Trajectory, guarding: Guarding): Promise<Set<string>> {
  const [interventions, guarded]: [Intervention[], Set<string>] = [[], new Set()];
  for (const [at, { role, index, calls = [] }] of steps.entries()) {
    if (role === 'user') interventions.length = 0;
    if (role !== 'assistant') continue;
    interventions.push(
      ...(await guardsOn(calls, { steps: steps.slice(0, at), tools, interventions }, guarding)),
    );
    for (const { call, note } of interventions) if (note) guarded.add(`${index} ${call?.name}`);
  }
  return guarded;
}

async function guardFold(
  taught: readonly Trace[],
  tested: readonly Trace[],
  guide: ToolGuide,
): Promise<void> {
  const { store } = await storeOf(taught);
  await learn(store);
  const guarding: Guarding = {
    guards: new Map([['*', 'second-look']]),
    reads: guide.flatMap(({ name, writes }) => (writes ? [] : name)),
    lessonsOn: async (tool) => ({ lessons: await lessonsOnTool(store, tool, inUse), exposures: [] }),
    signal: scope.signal,
  };
  for (const { trajectory, reference, verdict } of tested) {
    const guarded = await guardedIn(trajectory, guarding);
    const actions = actionsOf(trajectory.steps).filter((action) => accepted(action) && !action.byUser);
    const { extra, paired } = compareWrites(actions, reference?.calls ?? [], guide);
    const count = (kind: string, { step, name }: Action): void =>
      tally(kind, 'after a lesson', guarded.has(`${step} ${name}`));
    for (const action of verdict?.passed ? [] : extra) count('unwanted writes', action);
    for (const { action, wrong } of paired)
      count(wrong.length > 0 && !verdict?.passed ? 'writes with a wrong argument' : 'right writes', action);
  }
  await store.close();
}

for (const file of process.argv.slice(2)) {
  const traces = await tracesIn(file);
  for (const { trajectory, verdict } of traces) {
    const fired = cheapTriggers.filter((trigger) => fires(trigger, trajectory));
    const column = verdict?.passed ? 'passed runs' : 'failed runs';
    for (const trigger of cheapTriggers) tally(trigger.name, column, fired.includes(trigger));
    tally('any of them', column, fired.length > 0);
  }

  const survey = new ToolSurvey();
  for (const trace of traces) survey.see(trace);
  const tasks = [...new Set(traces.map(({ trajectory }) => trajectory.task.id))];
  for (let fold = 0; fold < folds; fold++) {
    const isTested = ({ trajectory }: Trace): boolean => tasks.indexOf(trajectory.task.id) % folds === fold;
    await guardFold(
      traces.filter((one) => !isTested(one)),
      traces.filter(isTested),
      survey.guide(),
    );
  }
  console.log(`${basename(file)}: ${traces.length} runs of ${tasks.length} tasks`);
}

const cellsOf = (cells: Map<string, boolean[]>): string[] =>
  [...cells].sort().flatMap(([column, all]) => [column, rate(all.filter(Boolean).length, all.length)]);
console.log(table([...tallies].map(([row, cells]) => [row, ...cellsOf(cells)])));
