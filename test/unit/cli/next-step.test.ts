import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { afterLearning } from '../../../src/cli/next/after-learning.js';
import { afterReflecting } from '../../../src/cli/next/after-reflecting.js';
import { pasteable } from '../../../src/cli/next/step.js';

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (name.endsWith('_API_KEY')) vi.stubEnv(name, '');
});
afterEach(() => void vi.unstubAllEnvs());

const nobody = { passed: 0, failed: 0 };
const report = {
  failures: 5,
  passes: 5,
  types: [],
  toSettle: [],
  unexplained: { share: 0 },
  verdictsBy: { model: nobody, person: nobody },
};
const situation = { hasRuns: true, candidates: [], approved: 0, needsHooks: false, isAttached: false };
const stepFor = (learned, has = {}) =>
  afterLearning({ ...report, ...learned }, { ...situation, ...has }, {})?.command.join(' ');

const read = { model: 'strong' };
const estimate = 'learn --model openai:gpt-5 --dry-run';
const candidates = [{ id: 'a1' }];

test.each([
  ['failures that no model has read', {}, {}, estimate],
  ['no outcomes', { failures: 0, passes: 0 }, {}, 'label'],
  ['candidates', {}, { candidates }, 'lessons list'],
  ['candidates that explain little', { unexplained: { share: 0.9 } }, { candidates }, estimate],
  ["a coding agent's logs", {}, { candidates, needsHooks: true }, 'init'],
  ['lessons that reach no agent', read, { approved: 2 }, 'lessons export'],
  ['lessons in use', read, { approved: 2, isAttached: true }, 'serve'],
  ['a doubted verdict', { ...read, toSettle: [{ trajectory: 'abcdef0123' }] }, {}, 'label abcdef01'],
  [
    'an unchecked judge',
    { ...read, verdictsBy: { model: { passed: 1, failed: 1 }, person: nobody } },
    {},
    'label',
  ],
  ['a job that stopped', { ...read, stopped: 'Out of tokens.' }, { candidates }, undefined],
])('after learning, with %s', (_name, learned, has, command) => {
  expect(stepFor(learned, has)).toBe(command);
});

test.each([
  [['applied', 'waiting'], 'reflect approve ./agent e1'],
  [['applied'], 'reflect log ./agent'],
  [[], undefined],
])('after reflecting, with the edits %j', (statuses, command) => {
  const edits = statuses.map((status, at) => ({ id: `e${at}`, status }));
  expect(afterReflecting('./agent', { edits })?.command.join(' ')).toBe(command);
});

test('the model that is suggested is one whose key is set', () => {
  vi.stubEnv('ANTHROPIC_API_KEY', 'set');
  expect(stepFor({ failures: 0, passes: 0 })).toMatch(/^learn --model anthropic:\S+ --dry-run$/);
});

test('a step is quoted for a shell, names the store and the agent once, and holds no password', () => {
  expect(pasteable(['learn'], { store: "my runs'.db", agent: 'desk' })).toBe(
    String.raw`unrepeat learn --store 'my runs'\''.db' --agent desk`,
  );
  const store = 'postgres://app:hunter2@db/app';
  expect(pasteable(['learn', `--store=${store}`], { store })).toBe(
    'unrepeat learn --store=postgres://app@db/app',
  );
});
