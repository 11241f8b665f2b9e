import type { JsonObject } from '../../../src/core/json.js';
import { leavesOf } from '../../../src/core/json.js';
import { unique } from '../../../src/core/lists.js';
import type { Message } from '../../../src/core/message.js';
import { numbered, type Trace } from '../../../src/core/trial.js';
import { tokensIn } from '../../../src/learn/common-text/names.js';
import { isIdentifying } from '../../../src/learn/common-text/token.js';
import { learn } from '../../../src/learn/index.js';
import { scratchStore } from '../../support/scratch.js';

/** A tool's name, the arguments, and its answer. */
export type Made = [name: string, given: JsonObject, result?: string];

export interface Sketch {
  request: string;
  made: Made[];
  /** The reference's calls. */
  right?: Made[];
  passed?: boolean | null;
  task?: string;
  trial?: number;
  system?: string;
  reply?: string;
  trajectory?: Partial<Trace['trajectory']>;
}

/** Step 0 is the system prompt, step 1 the request, and the calls are at steps 2, 4, 6… */
export function traceOf({
  request,
  made,
  right,
  passed = false,
  task = request,
  trial = 0,
  ...rest
}: Sketch): Trace {
  const { system = 'You run the front desk.', reply = 'Anything else?' } = rest;
  const messages: Message[] = [
    { role: 'system', text: system },
    { role: 'user', text: request },
    ...made.flatMap(([name, given, result = 'ok'], at): Message[] => [
      { role: 'assistant', text: '', calls: [{ id: `c${at}`, name, arguments: given }] },
      { role: 'tool', text: result, result: { callId: `c${at}`, name } },
    ]),
    { role: 'assistant', text: reply },
  ];
  return {
    source: { format: 'test', collection: 'desk', id: `${task}/${trial}`, trial },
    trajectory: {
      task: { id: task, input: request },
      steps: numbered(messages),
      output: reply,
      ...rest.trajectory,
    },
    verdict: passed === null ? undefined : { passed, judge: 'oracle' },
    reference: right && { calls: right.map(([name, given]) => ({ name, arguments: given })) },
  };
}

export const passing = (request: string, ...made: Made[]): Sketch => ({
  request,
  made,
  right: made,
  passed: true,
});

/** A few runs cannot show their words to be common, so this lists them in the agent's prompt. Names and numbers stay out. */
export function withCommonWords(sketches: Sketch[]): Sketch[] {
  const texts = sketches.flatMap(({ request, made, right = [] }) => [
    request,
    ...made.map(([, , result = '']) => result),
    ...right.flatMap(([, given]) => leavesOf(given)),
  ]);
  const tokens = texts.flatMap(tokensIn);
  const names = tokens.filter(isIdentifying).map(({ key }) => key);
  const words = tokens
    .filter(({ key, kind }) => !names.includes(key) && kind !== 'unknown')
    .map(({ key }) => key);
  const glossary = unique(words.filter((word) => /[a-z]/.test(word))).join(', ');
  return sketches.map(({ system = 'You run the front desk.', ...sketch }) => ({
    ...sketch,
    system: `${system}\n# Glossary\n${glossary}`,
  }));
}

export async function learnFrom(sketches: Sketch[], options?: Parameters<typeof learn>[1]) {
  const store = await scratchStore();
  await store.traces.add(sketches.map(traceOf));
  return { store, report: await learn(store, options) };
}
