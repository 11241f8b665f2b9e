import type { JsonObject } from '../../core/json.js';
import type { Ending, Reference, Step } from '../../core/trial.js';
import type { ReadTrace, RecordFormat } from '../format.js';
import { toolsOf } from '../messages/calls.js';
import { stepsOf } from '../messages/steps.js';
import { totalUsage, usageOf } from '../messages/usage.js';
import { eachOf, trajectoryOf } from '../trajectory.js';
import { isList, listOf, nameOf, numberOf, objectOf, objectsOf, textOf } from '../values.js';
import { rewarded } from './tau-bench.js';

/** A result file, `{info, tasks, simulations}`, or one simulation on its own. */
export const tau2Bench: RecordFormat = {
  name: 'tau2-bench',
  matches: (record) =>
    isList(record.simulations) || ('reward_info' in record && 'termination_reason' in record),
  read(record) {
    const tasks = new Map(objectsOf(record.tasks).map((task) => [textOf(task.id), task]));
    return eachOf(objectsOf(record.simulations ?? [record]), 'Simulation', (run) =>
      traceOf(run, objectOf(record.info), objectOf(tasks.get(textOf(run.task_id)))),
    );
  },
};

function traceOf(run: JsonObject, info: JsonObject, task: JsonObject): ReadTrace {
  const environment = objectOf(info.environment_info);
  const result = objectOf(run.reward_info);
  const messages = objectsOf(run.messages).flatMap((message) =>
    objectsOf(message.tool_messages ?? [message]),
  );
  const steps = stepsOf(messages);
  // In telecom the customer has tools too.
  for (const step of steps) if (messages[step.index]?.requestor === 'user') step.speaker = 'user';
  // The policy is the system prompt. It has no place in the list, so it shares the first.
  const text = textOf(run.policy ?? environment.policy);
  const policy: Step[] = text && steps.length > 0 ? [{ index: 0, role: 'system', text }] : [];
  const verdict = rewarded(result.reward);
  const parts = Object.entries(objectOf(result.reward_breakdown)).map(([name, reward]) => [
    name,
    reward === 1,
  ]);
  return {
    source: {
      format: 'tau2-bench',
      collection: `tau2-${textOf(environment.domain_name)}`,
      id: nameOf(run.id),
      trial: numberOf(run.trial),
    },
    trajectory: trajectoryOf([...policy, ...steps], {
      task: { id: nameOf(run.task_id) },
      ending: endingOf(textOf(run.termination_reason)),
      tools: toolsOf(environment.tool_defs),
      usage: totalUsage(
        messages.filter(({ role }) => role === 'assistant').map(({ usage }) => usageOf(usage)),
      ),
      model: nameOf(objectOf(info.agent_info).llm),
    }),
    verdict: verdict && parts.length > 0 ? { ...verdict, constraints: Object.fromEntries(parts) } : verdict,
    reference: referenceOf(objectOf(task.evaluation_criteria)),
    scores: result,
  };
}

function referenceOf({ actions, communicate_info }: JsonObject): Reference | undefined {
  if (!isList(actions)) return undefined;
  const calls = objectsOf(actions).map((action) => ({
    name: textOf(action.name),
    arguments: action.arguments ?? {},
  }));
  return { calls, mentions: listOf(communicate_info).map(textOf) };
}

function endingOf(reason: string): Ending | undefined {
  if (reason.endsWith('_stop')) return 'finished';
  if (reason === 'too_many_errors') return 'stuck';
  if (/max_steps|timeout|context/.test(reason)) return 'step-limit';
  return reason ? 'crashed' : undefined;
}
