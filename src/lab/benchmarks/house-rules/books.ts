import type { JsonObject } from '../../../core/json.js';
import type { Scene } from '../../../core/scene.js';
import type { Business, Call, Desk } from './business.js';

/** The state is the books: one line for each call that was accepted. */
export function openBooks({ instructions, desks }: Business, books: string[] = []): Scene {
  return {
    instructions,
    state: () => [...books],
    tools: desks.map((desk) => ({
      name: desk.name,
      description: desk.description,
      effect: 'write',
      parameters: {
        type: 'object',
        properties: Object.fromEntries(Object.entries(desk.fields).map(([name, type]) => [name, { type }])),
        required: Object.keys(desk.fields),
        additionalProperties: false,
      },
      run(input) {
        const objection = enter(desk, input, books);
        if (objection) throw new Error(objection);
        return 'Done.';
      },
    })),
  };
}

/** The books that these calls leave. */
export function booksAfter({ desks }: Business, calls: readonly Call[]): string[] {
  const books: string[] = [];
  for (const call of calls) {
    const desk = desks.find(({ name }) => name === call.name);
    if (desk) enter(desk, call.arguments, books);
  }
  return books;
}

/** Writes the call's line, or returns the objection to it. */
function enter(desk: Desk, input: JsonObject, books: string[]): string | undefined {
  for (const [name, type] of Object.entries(desk.fields)) {
    const fits = type === 'integer' ? Number.isInteger(input[name]) : typeof input[name] === type;
    if (!fits) return `The argument "${name}" must be given, with the type ${type}.`;
  }
  const objection = desk.objection?.(input, books);
  if (objection) return objection;
  const line = desk.line(input, books);
  if (books.includes(line)) return 'That has already been done.';
  books.push(line);
  return undefined;
}
