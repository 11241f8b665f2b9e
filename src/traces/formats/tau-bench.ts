import { UnrepeatError } from '../../core/errors.js';
import { fingerprint, type JsonObject } from '../../core/json.js';
import type { Reference, Trace, Verdict } from '../../core/trial.js';
import type { RecordFormat } from '../format.js';
import { toolsOf } from '../messages/calls.js';
import { stepsOf } from '../messages/steps.js';
import { trajectoryOf } from '../trajectory.js';
import { type Field, isList, listOf, numberOf, objectOf, objectsOf, textOf } from '../values.js';
import { listedTools, withCalls } from './tau-bench-text.js';

/** One run from a tau-bench result file: `{task_id, trial, reward, info, traj}`. */
export const tauBench = {
  name: 'tau-bench',
  matches: (record: JsonObject): boolean => isList(record.traj) && 'task_id' in record,

  read(record: JsonObject): [Trace] {
    const messages = listOf(record.traj);
    if (messages.length === 0)
      throw new UnrepeatError('`traj` is empty: the run crashed before its first message.');
    const tools = toolsOf(listedTools(messages));
    const steps = stepsOf(tools ? withCalls(messages) : messages);
    const info = objectOf(record.info);
    const task = textOf(record.task_id);
    const trial = numberOf(record.trial);
    const policy = steps.find((step) => step.role === 'system')?.text;
    const source = {
      // AgentRx numbers the messages, and its labels count from that.
      format: objectOf(messages[0]).index === 1 ? 'agentrx' : 'tau-bench',
      // Both domains number their tasks from 0, and only the policy tells them apart.
      collection: fingerprint(policy?.split('\n', 1)[0]?.trim(), 12),
      id: trial === undefined ? task : `${task}/${trial}`,
      trial,
    };
    // The scorer never ran on a run that used up its turns.
    const ending = info.reward_info === null ? 'step-limit' : 'finished';
    const trajectory = trajectoryOf(steps, { task: { id: task }, ending, tools });
    return [
      { source, trajectory, verdict: rewarded(record.reward), reference: referenceOf(objectOf(info.task)) },
    ];
  },
} satisfies RecordFormat;

/** The benchmark's own test of a full reward. */
export function rewarded(reward: Field): Verdict | undefined {
  const score = numberOf(reward);
  return score === undefined ? undefined : { passed: score >= 1 - 1e-6, judge: 'oracle', score };
}

function referenceOf({ actions, outputs }: JsonObject): Reference | undefined {
  if (!isList(actions)) return undefined;
  const calls = objectsOf(actions).map((action) => ({
    name: textOf(action.name),
    arguments: action.kwargs ?? action.arguments ?? {},
  }));
  return { calls, mentions: listOf(outputs).map(textOf) };
}
