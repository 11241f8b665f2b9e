import type { JsonObject } from '../../../core/json.js';
import type { Scene } from '../../../core/scene.js';
import type { Business, Call, WriteTool } from './business.js';

/** The state is the books: one line for each call that was accepted. */
export function openBooks({ instructions, writeTools }: Business, books: string[] = []): Scene {
  return {
    instructions,
    state: () => [...books],
    tools: writeTools.map((writeTool) => ({
      name: writeTool.name,
      description: writeTool.description,
      effect: 'write',
      parameters: {
        type: 'object',
        properties: Object.fromEntries(
          Object.entries(writeTool.fields).map(([name, type]) => [name, { type }]),
        ),
        required: Object.keys(writeTool.fields),
        additionalProperties: false,
      },
      run(input) {
        const objection = enter(writeTool, input, books);
        if (objection) throw new Error(objection);
        return 'Done.';
      },
    })),
  };
}

/** The books that these calls leave. */
export function booksAfter({ writeTools }: Business, calls: readonly Call[]): string[] {
  const books: string[] = [];
  for (const call of calls) {
    const writeTool = writeTools.find(({ name }) => name === call.name);
    if (writeTool) enter(writeTool, call.arguments, books);
  }
  return books;
}

/** Writes the call's line, or returns the objection to it. */
function enter(writeTool: WriteTool, input: JsonObject, books: string[]): string | undefined {
  for (const [name, type] of Object.entries(writeTool.fields)) {
    const fits = type === 'integer' ? Number.isInteger(input[name]) : typeof input[name] === type;
    if (!fits) return `The argument "${name}" must be given, with the type ${type}.`;
  }
  const objection = writeTool.objection?.(input, books);
  if (objection) return objection;
  const line = writeTool.line(input, books);
  if (books.includes(line)) return 'That has already been done.';
  books.push(line);
  return undefined;
}
