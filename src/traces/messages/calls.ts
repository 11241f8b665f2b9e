import { isObject, type Json, type JsonObject } from '../../core/json.js';
import type { ToolCall, ToolSchema } from '../../core/message.js';
import type { Step } from '../../core/trial.js';
import { type Field, field, listOf, nameOf, objectOf, textOf, unwrapped } from '../values.js';

/** A tool call in any dialect. Its id is empty where the source has none. */
export function callOf(call: JsonObject): ToolCall {
  const nested = call.function ?? call.custom;
  const body = isObject(nested) ? nested : call;
  return {
    id:
      nameOf(call.call_id, call.toolCallId, call.tool_call_id, call.toolUseId, call.action_id, call.id) ?? '',
    name: nameOf(body.name, call.toolName, call.function_name, call.tool_name, nested) ?? '',
    arguments: argumentsOf(
      body.arguments ?? body.input ?? body.args ?? body.rawInput ?? body.action ?? body.server_tool_call,
    ),
  };
}

/** Text that is not a JSON object is kept as the model wrote it, since that may be the mistake. */
function argumentsOf(written: Field): Json {
  if (written == null || written === '') return {};
  const value = unwrapped(written);
  return isObject(value) ? value : written;
}

/**
 * Gives every call an id, and every result the id and name of its call. Sources repeat, change and
 * omit ids, so a result answers the latest open call with its id, else one with its name, else the next.
 */
export function linked(steps: Step[]): Step[] {
  const byId = new Map<string, ToolCall>();
  let open = new Set<ToolCall>();
  for (const [at, { calls, result }] of steps.entries()) {
    if (calls && !steps[at - 1]?.calls) open = new Set();
    for (const call of calls ?? []) {
      call.id ||= `call_${at}_${open.size}`;
      if (!open.has(byId.get(call.id) as ToolCall)) byId.set(call.id, call);
      open.add(call);
    }
    const call = result && (byId.get(result.callId) ?? firstNamed(open, result.name));
    if (!result || !call) continue;
    byId.delete(call.id);
    open.delete(call);
    result.callId = call.id;
    result.name = call.name || result.name;
  }
  return steps;
}

function firstNamed(calls: ReadonlySet<ToolCall>, name: string): ToolCall | undefined {
  for (const call of calls) if (name === '' || call.name === name) return call;
  return undefined;
}

/** Tool definitions in any dialect: a list, or an object keyed by name. */
export function toolsOf(value: Field): ToolSchema[] | undefined {
  const given = unwrapped(value);
  const definitions = isObject(given)
    ? Object.entries(given).map(([name, tool]) => ({ name, ...objectOf(unwrapped(tool)) }))
    : listOf(given).map((tool) => objectOf(unwrapped(tool)));
  const tools = definitions.flatMap((definition: JsonObject): ToolSchema[] => {
    const declared =
      definition.type === 'namespace' ? definition.tools : field(definition, 'functionDeclarations');
    if (declared) return toolsOf(listOf(declared)) ?? [];
    const tool = objectOf(definition.function ?? definition.custom ?? definition.toolSpec ?? definition);
    const name = nameOf(tool.name);
    const schema = tool.parameters ?? tool.input_schema ?? tool.inputSchema ?? tool.parametersJsonSchema;
    const parameters = objectOf(unwrapped(schema));
    return name ? [{ name, description: textOf(tool.description), parameters }] : [];
  });
  return tools.length > 0 ? tools : undefined;
}
