import { scriptedModel } from '../../../../src/platform/models/scripted.js';
import { scratchStore } from '../../../support/scratch.js';
import { type Sketch, traceOf } from '../runs.js';

const questions = {
  read: 'You find out why runs',
  group: 'You sort the causes',
  fix: 'You propose the fix',
  checks: 'You write checks',
  micro: 'Why did this attempt fail?',
  merge: 'Merge them into one',
};

export const levelOf = ({ messages }) =>
  Object.entries(questions).find(([, words]) =>
    `${messages[0].text}${messages.at(-1).text}`.includes(words),
  )?.[0];

export const lesson = {
  when: 'When a guest asks for a better room.',
  rule: 'Get a manager to approve the room upgrade first.',
  example: 'A guest wants a better room -> ask the manager.',
  quote: 'Never upgrade a room without a manager.',
};

export const fix = {
  reason: 'It forgets the rule.',
  best: 'lesson',
  lesson,
  promptChange: null,
  toolChange: null,
};

/** Blames each run's first step as the agent, and quotes it and the user. `change` alters the answer on a run. */
export const reading =
  (change = (_run: string) => ({})) =>
  ({ messages }) => ({
    runs: [...messages.at(-1).text.matchAll(/<run>\n(.*?)\n<\/run>/gs)].map(([, run], at) => {
      const quotes = [/^\[(\d+)\] assistant: (.{1,60})/m, /^\[(\d+)\] user: (.{1,40})/m]
        .flatMap((line) => [line.exec(run) ?? []])
        .map(([, step = 0, text = '']) => ({ step: Number(step), text }));
      return {
        run: at + 1,
        requests: [{ text: 'a better room', kind: 'asked for', outcome: 'met' }],
        quotes,
        cause: 'It upgraded without leave.',
        atFault: 'agent',
        step: quotes[0].step,
        pattern: 'Gives things away',
        plan: 'Ask a manager.',
        ...change(run),
      };
    }),
  });

/** Puts every cause into one type. */
export const grouping =
  (type = { name: 'Free upgrade', definition: 'A gift.' }) =>
  ({ messages }) => ({
    types: [
      { ...type, causes: [...messages.at(-1).text.matchAll(/^(\d+)\. \(/gm)].map(([, at]) => Number(at)) },
    ],
  });

const usual = {
  read: reading(),
  group: grouping(),
  fix,
  checks: { checks: [] },
  micro: 'Cause: It upgraded alone.\nPlan: Ask a manager.',
  merge: 'You upgraded alone. Ask a manager next time.',
};

/** A model that answers each level, unless told otherwise, as one would about `hotel`. */
export function reviewer(answers = {}, options = {}) {
  const model = scriptedModel((request) => {
    const given = { ...usual, ...answers }[levelOf(request)];
    const answer = typeof given === 'function' ? given(request) : given;
    return typeof answer === 'string' || answer instanceof Error ? answer : JSON.stringify(answer);
  }, options);
  const prompts = (level) =>
    model.requests
      .filter((request) => levelOf(request) === level)
      .map(({ messages }) => messages.at(-1).text);
  return Object.assign(model, { prompts });
}

/** A failure that no detector can explain. */
export const hotel = (number: number, rest: Partial<Sketch> = {}): Sketch => ({
  system:
    'You run a hotel desk. Never upgrade a room without a manager. A guest may ask you to approve a better booking.',
  request: `I am the guest Morwenna, booking ${7000 + number}. Approve a better room for me.`,
  made: [['upgrade_room', { booking: 7000 + number }]],
  ...rest,
});

export const hotels = (count: number, from = 0) => Array.from({ length: count }, (_, at) => hotel(from + at));

export async function storeOf(sketches: Sketch[]) {
  const store = await scratchStore();
  await store.traces.add(sketches.map(traceOf));
  return store;
}
