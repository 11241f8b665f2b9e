import { isObject, type Json } from '../../../core/json.js';
import type { ToolSchema } from '../../../core/message.js';
import { type Action, acceptedAfter } from '../actions.js';
import { type Detector, findingType } from '../detector.js';
import { own } from '../differences.js';
import { named } from '../lookups.js';

const unknownTool = findingType({
  kind: 'unknown-tool',
  name: 'Called a tool that does not exist',
  definition: 'The call names no tool that the agent was given.',
  advice: { rule: 'Call only the tools that you were given, by their exact names.' },
});

/** A call that names no declared tool, or breaks its tool's schema. */
export const invalidCall: Detector = function* ({ actions, tools = [] }) {
  for (const [at, action] of actions.entries()) {
    const { name: tool, step } = action;
    const [schema] = named(tools, tool);
    if (tools.length > 0 && !schema) yield { type: unknownTool, step, reason: `There is no tool ${tool}.` };
    const rule = schema && breach(action, schema);
    if (!rule) continue;
    const name = `${tool} against its schema: ${rule}`;
    const definition = `The arguments of ${tool} do not follow its declared schema.`;
    const advice = { when: `calling ${tool}`, rule: `${rule}.` };
    yield {
      type: findingType(
        {
          kind: 'invalid-call',
          tool,
          name,
          definition,
          advice,
          excerpts: rule.match(/`[^`]*`|"[^"]*"/g) ?? [],
        },
        rule,
      ),
      step,
      reason: `The schema says that ${rule}.`,
      recovered: acceptedAfter(actions, at) !== undefined,
      call: action,
    };
  }
};

/** The first requirement that is broken, among those on the arguments themselves: presence, type and choices. */
function breach({ arguments: given }: Action, { parameters }: ToolSchema): string | undefined {
  if (!isObject(given)) return 'the arguments must be one JSON object';
  const { required, properties } = parameters;
  const absent = Array.isArray(required) && required.find((name) => own(given, name) === undefined);
  if (absent) return `\`${absent}\` must be given`;
  for (const [name, schema] of Object.entries(isObject(properties) ? properties : {})) {
    const value = own(given, name);
    if (value == null || !isObject(schema)) continue;
    const types = [schema.type ?? []].flat();
    if (types.length > 0 && !types.some((type) => hasType(value, type))) {
      return `\`${name}\` must be of type ${types.join(' or ')}`;
    }
    if (Array.isArray(schema.enum) && typeof value !== 'object' && !schema.enum.includes(value)) {
      return `\`${name}\` must be one of ${schema.enum.map((choice) => JSON.stringify(choice)).join(', ')}`;
    }
  }
  return undefined;
}

function hasType(value: Json, type: unknown): boolean {
  if (type === 'integer') return Number.isInteger(value);
  return type === (Array.isArray(value) ? 'array' : typeof value);
}
