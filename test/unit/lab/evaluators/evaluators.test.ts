import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { toScope } from '../../../../src/core/scope.js';
import {
  allOf,
  command,
  type Evaluator,
  exactMatch,
  f1,
  modelJudge,
  scriptedModel,
  stuck,
} from '../../../../src/index.js';
import { normalised, overlap } from '../../../../src/lab/evaluators/match.js';

const judge = (evaluator: Evaluator, output = '') =>
  evaluator({ task: { id: 'one', input: '' }, steps: [], output }, toScope());

test.each([
  ['The Beatles!', 'beatles', true],
  ['U.S.A.', 'usa', true],
  ['1,200.', '1200', true],
  ['東京。', '東京', true],
  ['-5', '5', false],
  ['1.5', '15', false],
  ['C++', 'C', false],
  ['A', '', false],
  ['>', '<', false],
  ['Paris, I think', 'Paris', false],
])('%j matches %j: %s', async (output, expected, passed) => {
  expect((await judge(exactMatch(expected), output)).passed).toBe(passed);
});

test('F1 counts each word once, and takes the best of several answers', async () => {
  expect(await judge(f1(['Rome', 'New York City'], 0.5), 'new new york')).toMatchObject({
    passed: true,
    score: 2 / 3,
  });
  fc.assert(
    fc.property(fc.string().map(normalised), fc.string().map(normalised), (a, b) => {
      expect(overlap(a, a)).toBe(1);
      expect(overlap(a, b)).toBe(overlap(b, a));
    }),
  );
});

test('a command reads the output as text, and what it prints is the feedback', async () => {
  const verdict = await judge(command('cat; echo " in $UNREPEAT_TASK"; exit 3'), '$(echo run); `echo run`');
  expect(verdict).toEqual({
    passed: false,
    judge: 'tool',
    feedback: 'The check exited with 3.\n$(echo run); `echo run` in one',
  });
  expect((await judge(command('grep -q yes'), 'yes')).passed).toBe(true);
});

test('a limit that is endless or left undefined fails nothing', async () => {
  expect((await judge(command('sleep 0.05', { timeoutMs: Infinity }))).passed).toBe(true);
  expect((await judge(stuck({ maxActions: undefined }))).passed).toBeNull();
});

test('a command gets no key unless it is given one', async () => {
  vi.stubEnv('TEST_API_KEY', 'hush');
  vi.stubEnv('TEST_DATABASE', 'postgres://me:hush@localhost/test');
  const line = 'echo "[$TEST_API_KEY$TEST_DATABASE]"; false';
  expect((await judge(command(line))).feedback).toContain('[]');
  expect((await judge(command(line, { env: { TEST_API_KEY: 'given' } }))).feedback).toContain('[given]');
  vi.unstubAllEnvs();
});

test('a command that hangs fails, and one that is missing gives no verdict', async () => {
  expect((await judge(command('sleep 50 & sleep 50', { timeoutMs: 100 }))).feedback).toContain(
    'more than 0.1 s',
  );
  await expect(judge(command('no-such-command-anywhere'))).rejects.toThrow('could not run');
});

test('a judge that twice makes no sense gives an unknown verdict', async () => {
  expect((await judge(modelJudge({ model: scriptedModel(['Hmm.', 'Well.']) }))).passed).toBeNull();
});

test('allOf fails on any failure, and needs a pass to pass', async () => {
  const outcomes = [
    allOf(stuck(), () => true),
    allOf(
      () => true,
      () => false,
    ),
    allOf(stuck()),
  ];
  expect(await Promise.all(outcomes.map(async (each) => (await judge(each)).passed))).toEqual([
    true,
    false,
    null,
  ]);
});
