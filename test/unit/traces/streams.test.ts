import { expect, test } from 'vitest';
import type { Json } from '../../../src/core/json.js';
import { foldStream } from '../../../src/traces/streams/fold.js';
import { objectOf } from '../../../src/traces/values.js';
import { outline, tracesIn } from '../../support/traces.js';

const done = 'data: [DONE]\n\n';
const sent = (...events: object[]) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
const chunk = (delta: object, finish_reason: string | null = null) => ({
  choices: [{ delta, finish_reason }],
});
const said = chunk({ content: 'Sor' });
const ui = [{ type: 'start' }, { type: 'text-delta', id: '0', delta: 'Sor' }];
const gemini = (more = {}) => ({ candidates: [{ content: { parts: [{ text: 'Sor' }] }, ...more }] });
const statusOf = (stream: unknown) => objectOf(foldStream(stream as Json)).status;

test.each(
  Object.entries({
    'a chat stream that just stops': sent(said),
    'a chat stream that stops inside an event': `${sent(said)}data: {"choices":[{"del`,
    'a chat stream that only quotes its last line': sent(chunk({ content: `\n${done}` })),
    'a UI stream that just stops': sent(...ui),
    'a UI stream that was aborted': sent(...ui, { type: 'abort' }) + done,
    'a Gemini stream with no reason': sent(gemini()),
  }),
)('%s is not whole', (_name, stream) => {
  expect(statusOf(stream)).toBe('in_progress');
});

test.each(
  Object.entries({
    'a chat stream with only a reason': sent(said, chunk({}, 'stop')),
    'a chat stream with only [DONE]': sent(said) + done,
    'a chat stream with a terse [DONE]': `${sent(said)}data:[DONE]`,
    'a list of chat chunks, which cannot hold [DONE]': [said],
    'a UI stream with only a finish': sent(...ui, { type: 'finish' }),
    'a UI stream with only [DONE]': sent(...ui) + done,
    'a Gemini stream with usage after its reason': sent(gemini({ finishReason: 'STOP' }), {
      usageMetadata: {},
    }),
  }),
)('%s is whole', (_name, stream) => {
  expect(foldStream(stream as Json)).toHaveProperty('status', undefined);
});

test('keeps the transcript of a spoken reply', () => {
  const chunks = ['Sor', 'ry'].map((transcript) => chunk({ audio: { transcript } }));
  expect(tracesIn(...chunks).map(outline)).toEqual([['assistant: Sorry']]);
});
