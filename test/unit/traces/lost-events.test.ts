import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { foldStream } from '../../../src/traces/streams/fold.js';
import { objectOf } from '../../../src/traces/values.js';
import { readContent } from './support.js';

const words = ['I will ', 'NOT ', 'refund you'];
const chunk = (delta: unknown, finish_reason?: string) => ({ id: 'a', choices: [{ delta, finish_reason }] });
const part = (content: unknown, finishReason?: string) => ({ candidates: [{ content, finishReason }] });
const streams: Record<string, object[]> = {
  chat: [...words.map((content) => chunk({ content })), chunk({}, 'stop')],
  anthropic: [
    { type: 'message_start', message: { id: 'a' } },
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
    ...words.map((text) => ({ type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } })),
    { type: 'message_stop' },
  ],
  responses: [
    { type: 'response.created', response: { status: 'in_progress' } },
    { type: 'response.output_item.added', output_index: 0, item: { type: 'message', role: 'assistant' } },
    ...words.map((delta) => ({ type: 'response.output_text.delta', output_index: 0, delta })),
    { type: 'response.completed', response: { status: 'completed' } },
  ].map((event, sequence_number) => ({ ...event, sequence_number })),
  ui: [
    { type: 'start' },
    ...words.map((delta) => ({ type: 'text-delta', id: '0', delta })),
    { type: 'finish' },
  ],
  gemini: [...words.map((text) => part({ parts: [{ text }] })), part({ parts: [] }, 'STOP')],
};
const misshapen: Record<string, object> = {
  chat: chunk('NOT '),
  anthropic: { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', txt: 'NOT ' } },
  responses: { type: 'response.output_text.delta', output_index: 0, sequence_number: 3, dlta: 'NOT ' },
  ui: { type: 'text-delta', id: '0', dlta: 'NOT ' },
  gemini: part({ parts: 'NOT ' }),
};

const sent = (events: object[]) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
const isWhole = (stream: string) => objectOf(foldStream(stream)).status !== 'in_progress';
const outputsOf = async (file: string) =>
  (await readContent(file)).traces.map((one) => one.trajectory.output);
const logged = (response: string) => JSON.stringify({ request: { prompt: 'Refund me' }, response });

async function expectRefused(text: string, isStream = true) {
  if (isStream) expect(isWhole(text)).toBe(false);
  for (const file of isStream ? [text, logged(text)] : [text]) {
    const { traces, skipped } = await readContent(file);
    expect(traces).toEqual([]);
    expect(skipped.at(-1)?.reason).toMatch(/missing or unreadable/);
  }
}

describe.each(Object.entries(streams))('a %s stream', (name, events) => {
  const whole = sent(events);

  test.each([
    ['broken JSON', (line: string) => line.slice(0, -2)],
    ['a broken field name', (line: string) => line.replace('data', 'dta')],
    ['data that is no object', () => 'data: "NOT "'],
    ['a name and no data', () => 'event: delta'],
    ['content in the wrong shape', () => `data: ${JSON.stringify(misshapen[name])}`],
  ])('is not whole with an event that has %s', (_damage, damaged) =>
    expectRefused(whole.replace(/^.*NOT.*$/m, damaged)),
  );

  test('is not stored from JSON Lines with a broken line', () =>
    expectRefused(whole.replaceAll('data: ', '').replace('NOT "', 'NOT '), false));

  test.each([
    ['data over several lines', whole.replaceAll('":', '":\ndata: ')],
    ['no blank lines', whole.replaceAll('\n\n', '\n')],
    ['CRLF', whole.replaceAll('\n', '\r\n')],
    ['comments and pings', whole.replaceAll('\n\n', '\n\n: hello\n\nevent: ping\ndata: ping\n\n')],
  ])('is whole with %s', async (_form, text) => {
    expect(isWhole(text)).toBe(true);
    for (const file of [text, logged(text)]) expect(await outputsOf(file)).toEqual([words.join('')]);
  });

  test('that stops part way is marked as cut off', async () => {
    const start = sent(events.slice(0, -2));
    for (const file of [start, `${start}data: {"ty`, logged(start)]) {
      const { traces } = await readContent(file);
      expect(traces).toMatchObject([{ trajectory: { output: 'I will NOT ', ending: 'cut-off' } }]);
    }
  });

  test('is never whole with a word gone, wherever its line is cut', () => {
    const cuts = fc.tuple(fc.constantFrom(...words), fc.integer({ min: 1, max: 40 }));
    const check = fc.property(cuts, ([word, length]) => {
      const text = whole.replace(new RegExp(`^.*${word}.*$`, 'm'), (line) => line.slice(0, -length));
      expect(isWhole(text)).toBe(false);
    });
    fc.assert(check, { seed: 1 });
  });
});

test.each([
  ['anthropic', 1],
  ['responses', 1],
  ['responses', 3],
])('a %s stream shows that its event %i never came', (name, at) =>
  expectRefused(sent(streams[name]!.toSpliced(at, 1))),
);

test('the replies around a damaged one are kept', async () => {
  const whole = sent(streams.anthropic!);
  const file = whole + whole.replace('NOT "', 'NOT ') + whole;
  expect(await outputsOf(file)).toEqual([words.join(''), words.join('')]);
});
