import { expect, test } from 'vitest';
import { recallFetch } from '../../../src/attach/adapters/fetch.js';
import { collect } from '../../support/scratch.js';
import { listening, post, scratchMemory, storeWith } from '../../support/serving.js';

const events = ['I will ', 'NOT ', 'refund you'].map((content) => ({ choices: [{ delta: { content } }] }));
const whole = `${events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('')}data: [DONE]\n\n`;

test.each([
  ['data over several lines', whole.replaceAll('":', '":\ndata: '), ['I will NOT refund you'], []],
  ['a malformed event', whole.replace('NOT "', 'NOT '), [], [expect.stringMatching(/missing or unreadable/)]],
])(
  'a live reply with %s is passed on, and stored only if it is whole',
  async (_name, stream, outputs, warnings) => {
    const url = await listening((_request, response) => void response.end(stream));
    const memory = scratchMemory({ store: (await storeWith()).location });
    const body = { messages: [{ role: 'user', content: 'Refund me' }], stream: true };
    const response = await post(`${url}/chat/completions`, body, {}, recallFetch(memory));

    expect(await response.text()).toBe(stream);
    const stored = await collect((await memory.store()).traces.read());
    expect(stored.map(({ trajectory }) => trajectory.output)).toEqual(outputs);
    expect(memory.warnings).toEqual(warnings);
  },
);
