import { UnrepeatError } from '../../core/errors.js';
import type { Json, JsonObject } from '../../core/json.js';
import type { Step } from '../../core/trial.js';
import type { ReadTrace, RecordFormat, SpreadFormat } from '../format.js';
import { callOf, linked, toolsOf } from '../messages/calls.js';
import { contentOf, resultOf } from '../messages/content.js';
import { resultStep, turnSteps } from '../messages/message.js';
import { totalUsage, usageOf } from '../messages/usage.js';
import { eachOf, trajectoryOf } from '../trajectory.js';
import { type Field, isList, isoOf, nameOf, objectOf, objectsOf, textOf, timeOf } from '../values.js';

/** Version 1 of the Agent Trajectory Interchange Format: one document, with its sub-agents inside. */
export const atif: RecordFormat = {
  name: 'atif',
  matches: ({ schema_version, steps, agent }) =>
    textOf(schema_version).startsWith('ATIF-v1') || Boolean(schema_version && agent && isList(steps)),
  read: (document) => withSubAgents(document),
};

function* withSubAgents(document: JsonObject, parent?: string): Iterable<ReadTrace> {
  const trace = traceOf(document, parent);
  yield trace;
  for (const inner of objectsOf(document.subagent_trajectories))
    yield* withSubAgents(inner, trace.source.id ?? '');
}

/** Version 2: a row for each trajectory and each step. */
export const atifRows: SpreadFormat<JsonObject> = {
  name: 'atif',
  matches: (row, following) =>
    textOf(objectOf(row.meta).schema_version).startsWith('ATIF-v2') || (following && textOf(row.type) in row),
  split: (row) => [{ value: row }],
  opens: ({ type }) => type === 'meta',

  join(rows) {
    if (rows.some(({ type }) => type === 'event')) {
      throw new UnrepeatError(
        'This is a log of live ATIF events. Consolidate it into trajectories (.atif.jsonl) first.',
      );
    }
    const documents = new Map<string, JsonObject & { steps: Json[] }>();
    for (const { trajectory_id, trajectory, step } of rows.filter((row) => row.trajectory || row.step)) {
      const steps = documents.get(textOf(trajectory_id))?.steps ?? [];
      if (step) steps.push(step);
      if (trajectory || !documents.has(textOf(trajectory_id)))
        documents.set(textOf(trajectory_id), { ...objectOf(trajectory), trajectory_id, steps });
    }
    return eachOf([...documents.values()], 'Trajectory', (document) =>
      traceOf(document, nameOf(document.parent_trajectory_id)),
    );
  },
};

function traceOf(document: JsonObject, parent?: string): ReadTrace {
  const agent = objectOf(document.agent);
  const totals = objectOf(document.final_metrics);
  const steps = objectsOf(document.steps);
  return {
    source: { format: 'atif', id: nameOf(document.trajectory_id, document.session_id), parent },
    trajectory: trajectoryOf(linked(steps.flatMap(stepsIn)), {
      tools: toolsOf(agent.tool_definitions ?? agent.tools),
      model: nameOf(
        agent.model_name,
        objectOf(agent.model).name,
        steps.find((step) => step.model_name)?.model_name,
      ),
      usage:
        totalUsage(steps.filter((step) => !isCopied(step)).map((step) => usageOf(step.metrics))) ??
        usageOf({
          input: totals.total_prompt_tokens ?? totals.total_input_tokens,
          output: totals.total_completion_tokens ?? totals.total_output_tokens,
        }),
    }),
  };
}

const isCopied = (step: JsonObject): boolean =>
  Boolean(step.is_copied_context || step.original_trajectory_id);

/** Version 1 has no field for a failed call, so Harbor's converters put one among the extras. */
function saysFailed(extra: Field): boolean {
  const { is_error, tool_result_is_error } = objectOf(extra);
  return is_error === true || tool_result_is_error === true;
}

/** A step holds its own results. One that was copied from an earlier run is context, not this run's work. */
function stepsIn(step: JsonObject, index: number): Step[] {
  const role = roleOf(step);
  const actions = objectsOf(step.actions);
  const content = contentOf(step.message ?? step.content);
  content.reasoning ||= textOf(step.reasoning_content);
  content.calls = [...objectsOf(step.tool_calls), ...actions.filter(({ type }) => type !== 'internal')].map(
    callOf,
  );
  content.results = [
    ...objectsOf(objectOf(step.observation).results).map((result) => ({
      ...result,
      call_id: result.source_call_id,
      is_error: [result.extra, step.extra].some(saysFailed),
    })),
    ...actions
      .filter(({ output, errored }) => output != null || errored)
      .map((action) => ({ ...action, call_id: action.action_id })),
  ].map(resultOf);
  const at = isoOf(timeOf(step.timestamp ?? step.start_time));
  const steps = [
    ...turnSteps(role, { ...content, results: [] }, index),
    ...content.results.map((result) => resultStep(result, index)),
  ];
  return steps.map((each) => ({ ...each, at, injected: isCopied(step) || undefined }));
}

function roleOf({ source }: JsonObject): 'assistant' | 'user' | 'system' {
  if (source === 'agent') return 'assistant';
  return source === 'user' ? 'user' : 'system';
}
