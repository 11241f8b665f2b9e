import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Message } from '../../../../../src/core/message.js';
import { toPrompt, toReply } from '../../../../../src/platform/models/local/conversation.js';
import { shapeOf, shapeText } from '../../../../../src/platform/models/local/schema.js';
import { readCall, writeCall } from '../../../../../src/platform/models/local/tool-calls.js';

const parameters = {
  type: 'object',
  properties: { id: { type: 'string' }, days: { type: 'integer' } },
  required: ['id'],
};
const tools = [{ name: 'renew', description: 'Extend a loan.', parameters }];
const usage = { inputTokens: 1, outputTokens: 1 };
const system: Message = { role: 'system', text: 'You run a library.' };
const turnsOf = (...messages: Message[]) => toPrompt({ messages, tools, maxTokens: 9 }).turns;
const replyTo = (text: string, finish: 'stop' | 'length' = 'stop') =>
  toReply({ text, finish, usage }, { messages: [system], tools, maxTokens: 9 });

test('two tasks differ only in their last turn, even with a later system message', () => {
  const first = turnsOf(system, { role: 'user', text: 'One' });
  const second = turnsOf(system, { role: 'system', text: 'A lesson' }, { role: 'user', text: 'Two' });
  expect(second.slice(0, -1)).toEqual(first.slice(0, -1));
  expect(second.at(-1)).toEqual({ role: 'user', content: 'A lesson\n\nTwo' });
  expect(first[0]!.content).toMatch(
    /^You run a library.\n\nTools:\nrenew\(\{id: string, days\?: integer\}\): Extend a loan./,
  );
});

test('a call goes back into the prompt as the model wrote it, and an error is marked', () => {
  const written = 'Call: renew({"id": "a, b: c", "days": 2})';
  const { calls } = replyTo(written);
  expect(calls).toMatchObject([{ name: 'renew', arguments: { id: 'a, b: c', days: 2 } }]);
  const result = { callId: calls[0]!.id, name: 'renew', error: true };
  expect(
    turnsOf(
      system,
      { role: 'user', text: 'Go' },
      { role: 'assistant', text: '', calls },
      { role: 'tool', text: 'overdue', result },
    ).slice(-2),
  ).toEqual([
    { role: 'assistant', content: written },
    { role: 'user', content: 'Result: Error: overdue' },
  ]);
});

test('any arguments survive being written and read', () => {
  fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.jsonValue()), (value) => {
      const read = readCall(writeCall({ name: 'renew', arguments: value }), tools);
      expect(JSON.stringify(read)).toBe(JSON.stringify({ name: 'renew', arguments: value }));
    }),
  );
});

test('a reply is text, and a call that was cut off is no call', () => {
  expect(replyTo('Reply: Call: renew({})')).toMatchObject({
    text: 'Call: renew({})',
    calls: [],
    finish: 'stop',
  });
  expect(replyTo('Call: renew({"id": "(a)', 'length')).toMatchObject({ calls: [], finish: 'length' });
});

test('reasoning is no part of a reply', () => {
  expect(
    toReply({ text: '<think>hm</think>Yes', finish: 'stop', usage }, { messages: [], maxTokens: 9 }).text,
  ).toBe('Yes');
});

test('an image is refused and not dropped', () => {
  expect(() => turnsOf({ role: 'user', text: 'See', images: ['data:image/png;base64,'] })).toThrow(
    /reads no images/,
  );
});

test.each([
  [{ anyOf: [{ type: 'string' }, { type: 'null' }] }, 'string | null'],
  [{ type: ['integer', 'boolean'] }, 'integer | boolean'],
  [{ type: 'array', items: { $ref: '#/$defs/a' }, $defs: { a: { enum: ['x', 1] } } }, '["x" | 1, ...]'],
  [
    { type: 'object', properties: { next: { $ref: '#', description: 'The rest' } } },
    '{next?: any (The rest)}',
  ],
  [{ type: 'object', additionalProperties: { type: 'number' } }, '{string: number, ...}'],
  [{ $ref: '#/nowhere/at/all' }, 'any'],
])('%j is shown as %s', (schema, text) => {
  expect(shapeText(shapeOf(schema))).toBe(text);
});

test('a long list of choices is stated once, and the grammar still holds to it', () => {
  const names = ['ash', 'beech', 'cedar', 'elm', 'fir', 'oak'];
  const schema = { type: 'object', properties: { tree: { enum: names } }, required: ['tree'] };
  const asked = (text: string) => toPrompt({ messages: [{ role: 'user', text }], schema, maxTokens: 9 });
  expect(asked(names.join()).turns[0]!.content).toMatch(/\{tree: string\}$/);
  expect(asked(names.slice(1).join()).turns[0]!.content).toContain('"ash" | "beech"');
  expect(asked(names.join()).grammar).toBe(asked('').grammar);
});
