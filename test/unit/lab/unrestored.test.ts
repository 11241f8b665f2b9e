import { describe, expect, test } from 'vitest';
import { toActor } from '../../../src/core/agent.js';
import { Outage } from '../../../src/core/errors.js';
import type { Journal } from '../../../src/core/job.js';
import { journalledTools } from '../../../src/lab/run/journalled-tools.js';
import { journalledAgent } from '../../../src/lab/run/journalled-work.js';
import { doubtingRedactedOutput } from '../../../src/lab/run/redacted-output.js';
import { retry } from '../../../src/lab/strategies/retry.js';
import { redactedJson } from '../../../src/platform/redaction/redact.js';

const task = { id: 'a', input: 'Send the invoice.' };
const kill = (): never => {
  throw new Outage('unreachable', 'Killed.');
};

function journalInMemory(): Journal {
  const rows = new Map<string, string | null>();
  return {
    read: async (key) =>
      rows.has(key)
        ? { done: rows.get(key) !== null, value: JSON.parse(rows.get(key) ?? 'null') }
        : undefined,
    intend: async (key) => !rows.has(key) && Boolean(rows.set(key, null)),
    write: async (key, value) => void rows.set(key, redactedJson(value)),
    forget: async (key) => void rows.delete(key),
  };
}

/** `attempt` takes the calls of each trial, among which `kill` ends the process. Each use resumes the one before. */
function office({ isInWorld = false, isOwnAgent = false, diesIn = '' } = {}) {
  const [journal, world] = [journalInMemory(), [] as string[]];
  function environment() {
    const state = { sent: false, filed: false, read: false, secret: '', tags: new Set<string>() };
    let session = false;
    const tool = (name: string, effect: string, work: () => unknown) => ({
      name,
      effect,
      run() {
        if (effect === 'external') world.push(name);
        return name === diesIn ? kill() : work();
      },
    });
    const tools = [
      tool('send', 'external', () => Object.assign(state, { sent: !isInWorld }).sent),
      tool('issue', 'external', () => Object.assign(state, { secret: 'password=hunter2abc' }).sent),
      tool('token', 'read', () => 'password=hunter2abc'),
      tool('tag', 'external', () => state.tags.add('paid').size),
      tool('login', 'external', () => (session = true)),
      tool('read', 'read', () => (state.read = true)),
      tool('file', 'write', () => (state.filed = true)),
      tool('upload', 'write', () => {
        if (!session) throw new Error('Log in first.');
        state.filed = true;
      }),
    ];
    return { tools, state: () => ({ ...state, sent: isInWorld ? world.includes('send') : state.sent }) };
  }
  async function attempt(trials: string[], check: (state) => boolean, assume?: 'done') {
    const agent = toActor(async (_task, context) => {
      let last: unknown = '';
      for (const name of trials[Number(context.path.at(-1)?.slice(-1)) - 1]!.split(' ')) {
        const tool = context.scene.tools.find((one) => one.name === name) ?? kill();
        last = await tool.run(name === 'login' ? { with: `${last}` } : {}, context);
      }
      return 'Done.';
    });
    const solve = retry({
      actor: isOwnAgent ? journalledAgent(agent, journal, {}) : agent,
      evaluator: (_, { state }) => check(state),
      environment: journalledTools(environment as never, journal, assume),
      maxTrials: trials.length,
    });
    return solve(task, { emit() {} }).then(
      (outcome) => outcome.verdict.passed,
      (error) => error.message,
    );
  }
  return { attempt, world };
}

const isSent = (state) => state.sent;
const isFiled = (state) => state.filed;
const isDone = (state) => state.sent && state.filed;

describe('a resumed attempt', () => {
  test.each([
    ['an external call', 'send', isSent, true],
    ['an external call that the check forbids', 'send', (state) => !state.sent, false],
    ['an external call and a write', 'send file', isDone, true],
    ['a read', 'read', (state) => state.read, true],
    ['a secret', 'issue', (state) => state.secret.endsWith('abc'), null],
    ['a Set', 'tag', (state) => state.tags.size > 0, null],
  ])('whose state was changed by %s', async (_name, calls, check, passed) => {
    const { attempt, world } = office();
    await attempt([`${calls} kill`], check);
    const effects = [...world];
    expect([await attempt([calls], check), world]).toEqual([passed, effects]);
  });

  test('makes no call in a scene that has lost its state', async () => {
    const { attempt, world } = office();
    await attempt(['send kill'], isSent);
    expect(await attempt(['send tag'], isSent)).toMatch(/tag.*has no verdict.*call of send/);
    expect(world).toEqual(['send']);
  });

  test('does not send the mark of a redacted secret to the world', async () => {
    const { attempt, world } = office();
    await attempt(['token kill'], isFiled);
    expect([await attempt(['token login'], isFiled), world]).toEqual([
      expect.stringMatching(/redacted a secret/),
      [],
    ]);
  });

  test('gets no verdict on an output that has lost a secret', async () => {
    const journal = journalInMemory();
    const agent = journalledAgent(
      toActor(() => 'password=hunter2abc'),
      journal,
      {},
    );
    const solve = retry({
      actor: doubtingRedactedOutput(journal)(agent),
      evaluator: ({ output }) => output.endsWith('abc'),
    });
    const passed = async () => (await solve(task, { emit() {} })).verdict.passed;
    expect([await passed(), await passed()]).toEqual([true, null]);
  });

  test('goes on where the state is read from the world', async () => {
    const { attempt } = office({ isInWorld: true });
    await attempt(['send kill'], isDone);
    expect(await attempt(['send file'], isDone)).toBe(true);
  });

  test('does not fail for a lost session, however often it is resumed', async () => {
    const { attempt } = office();
    await attempt(['login kill'], isFiled);
    expect([await attempt(['login upload'], isFiled), await attempt(['login upload'], isFiled)]).toEqual([
      null,
      null,
    ]);
  });

  test.each([
    [false, isSent, null],
    [false, (state) => !state.sent, null],
    [true, isSent, true],
  ])(
    'is judged after --assume done only if the state shows the call: %#',
    async (isInWorld, check, passed) => {
      const { attempt } = office({ isInWorld, diesIn: 'send' });
      await attempt(['send'], check);
      expect([await attempt(['send'], check, 'done'), await attempt(['send'], check)]).toEqual([
        passed,
        passed,
      ]);
    },
  );

  test("of the user's own agent does not repeat a replayed trial's external call", async () => {
    const { attempt, world } = office({ isInWorld: true, isOwnAgent: true });
    await attempt(['send', 'kill'], isDone);
    expect([await attempt(['send', 'send file'], isDone), world]).toEqual([true, ['send']]);
  });
});

test.each([
  ['makes the call again', {}, ['send', 'send file'], isDone, null],
  ['rightly leaves the call out', {}, ['send', 'file'], isDone, null],
  ['makes a forbidden call again', {}, ['send', 'send'], (state) => !state.sent, null],
  ['needs a session', {}, ['login', 'login upload'], isFiled, null],
  ['passes without the call', {}, ['send', 'file'], isFiled, true],
  ['reads the world and passes', { isInWorld: true }, ['send', 'send file'], isDone, true],
  ['reads the world and fails', { isInWorld: true }, ['send', 'send'], isDone, false],
])('the verdict on a retry that %s', async (_name, options, trials, check, passed) => {
  expect(await office(options).attempt(trials, check)).toBe(passed);
});

test('a retry does not repeat a call that timed out', async () => {
  let sent = 0;
  const run = () => Promise.reject(Object.assign(new Error(`Late ${++sent}`), { code: 'ETIMEDOUT' }));
  const actor = (_, context) => context.scene.tools[0].run({}, context).catch(() => 'It is late.');
  const environment = () => ({ tools: [{ name: 'send', effect: 'external', run }] }) as never;
  await retry({ actor, evaluator: () => false, environment })(task, { emit() {} });
  expect(sent).toBe(1);
});
