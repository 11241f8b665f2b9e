import { canonical, isObject, type Json, type JsonObject } from '../../core/json.js';
import type { ToolSchema } from '../../core/message.js';
import type { Trajectory } from '../../core/trial.js';
import { accepted, actionsOf, argumentOf, argumentsOf, type Call } from '../../learn/examine/actions.js';

interface Argument {
  schema: JsonObject;
  uses: number;
  shapes: Set<string>;
  least: number;
  most: number;
}

const mostShapes = 1000;

/** A value with its digits hidden, so `INV-4821` and `INV-77` are alike. */
export const shapeOf = (value: Json | undefined): string => canonical(value).replace(/\d+/g, '0');

function schemaOf(value: Json | undefined): JsonObject {
  if (Array.isArray(value)) return { type: 'array', items: schemaOf(value[0]) };
  if (!isObject(value)) return { type: value == null ? 'string' : typeof value };
  const properties = Object.entries(value).map(([name, part]) => [name, schemaOf(part)]);
  return { type: 'object', properties: Object.fromEntries(properties) };
}

/** What the tools accepted in recorded runs. A replay runs no tool, so this stands in for what only the tool knows. */
export class ToolHabits {
  readonly #tools = new Map<string, { calls: number; arguments: Map<string, Argument> }>();

  see({ steps }: Trajectory): void {
    for (const action of actionsOf(steps).filter(({ byUser }) => !byUser)) {
      const tool = this.#tools.get(action.name) ?? { calls: 0, arguments: new Map<string, Argument>() };
      this.#tools.set(action.name, tool);
      tool.calls++;
      for (const [name, value] of Object.entries(argumentsOf(action))) {
        const blank = {
          schema: schemaOf(value),
          uses: 0,
          shapes: new Set<string>(),
          least: Infinity,
          most: -Infinity,
        };
        const seen = tool.arguments.get(name) ?? blank;
        tool.arguments.set(name, seen);
        seen.uses++;
        if (Array.isArray(value) && value.length > 0) seen.schema = blank.schema;
        if (!accepted(action)) continue;
        if (typeof value === 'number') {
          seen.least = Math.min(seen.least, value);
          seen.most = Math.max(seen.most, value);
        } else if (seen.shapes.size < mostShapes) seen.shapes.add(shapeOf(value));
      }
    }
  }

  /** Whether the tool has taken such a value: one of the same shape, or numbers on both sides of it. */
  hasTaken(call: Call, argument: string): boolean {
    const seen = this.#tools.get(call.name)?.arguments.get(argument);
    const value = argumentOf(call, argument);
    if (!seen) return false;
    return typeof value === 'number'
      ? value >= seen.least && value <= seen.most
      : seen.shapes.has(shapeOf(value));
  }

  /** For traces that hold no schemas. They have no descriptions, and lack the tools that were never called. */
  schemas(): ToolSchema[] {
    return [...this.#tools]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([name, tool]) => {
        const all = [...tool.arguments];
        const properties = Object.fromEntries(all.map(([key, { schema }]) => [key, schema]));
        const required = all.flatMap(([key, { uses }]) => (uses === tool.calls ? key : []));
        return { name, description: '', parameters: { type: 'object', properties, required } };
      });
  }
}
