import { scriptedModel } from '../../../../src/platform/models/scripted.js';
import { scratchStore } from '../../../support/scratch.js';
import { type Sketch, traceOf } from '../runs.js';

const questions = {
  judge: 'Judge this attempt',
  micro: 'Why did this attempt fail?',
  extend: 'Check the failure types',
  label: "Go through the agent's steps",
  macro: 'Write one lesson',
  merge: 'Merge them into one',
};

export const levelOf = ({ messages }) =>
  Object.entries(questions).find(([, words]) => messages.at(-1).text.includes(words))?.[0];

export const lesson = {
  pattern: 'It gives rooms away.',
  quote: 'Never upgrade a room without a manager.',
  stance: 'enforces',
  when: 'When a guest asks for a better room.',
  rule: 'Get a manager to approve the room upgrade first.',
  example: 'A guest wants a suite -> ask the manager.',
  toolFix: '',
};

const usual = {
  judge: { reason: 'It broke a rule.', verdict: 'fail' },
  micro: 'Cause: It upgraded alone.\nPlan: Ask a manager.',
  extend: {
    mistake: 'It upgraded.',
    covered: false,
    missing: [{ name: 'Free upgrade', definition: 'A gift.' }],
  },
  label: { decisive: { reason: 'It upgraded without leave.', step: 2, type: 'Free upgrade' }, others: [] },
  macro: lesson,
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
