import { expect, test } from 'vitest';
import { tracesIn } from '../../support/traces.js';

const asked = { role: 'user', content: 'Lend 7' };
const reply = { role: 'assistant', content: 'Lent 8' };
const answer = (win: boolean) => ({ win, answer_generation: { train_messages: [[asked, reply]] } });

test.each([
  ['a ToolBench run that gave an answer', answer(true), undefined],
  ['a ToolBench run that gave none', answer(false), false],
  ['a call that got no response', { messages: [asked], response: null, success: false }, undefined],
  ['a request that failed', { request: { messages: [asked] }, success: false }, undefined],
  ['a call that worked', { messages: [asked, reply], response: reply.content, success: true }, undefined],
  ['a run that succeeded', { messages: [asked, reply], success: true }, true],
])('the outcome of %s', (_name, record, passed) => {
  expect(tracesIn(record).map(({ verdict }) => verdict?.passed)).toEqual([passed]);
});
