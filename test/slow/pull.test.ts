import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import type { PullOptions } from '../../src/traces/pull/options.js';
import { mockLangfuse } from '../support/platforms/langfuse.js';
import { mockLangSmith } from '../support/platforms/langsmith.js';
import { mockServer } from '../support/platforms/mock-server.js';
import { lostStory, pulling, pullSuite, storyOf } from '../support/platforms/pull-suite.js';
import { collect } from '../support/scratch.js';

const dayMs = 86_400_000;
const daysAgo = (days: number) => Date.now() - days * dayMs;
const orders = (count: number) => Array.from({ length: count }, (_, at) => `${at}`);

function skipDays(days: number) {
  vi.useFakeTimers({ toFake: ['Date'], now: daysAgo(-days), shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
}

describe.each(
  Object.entries({
    'Langfuse 4': () => mockLangfuse(4),
    'Langfuse 3': () => mockLangfuse(3),
    LangSmith: () => mockLangSmith(2),
    'an older LangSmith': () => mockLangSmith(1),
  }),
)('a mock of %s', (_, newShop) => {
  pullSuite(newShop);

  test('is read page by page, and its text only once', async () => {
    const { shop, store, pull } = await pulling(await newShop());
    for (const id of shop.log(orders(105))) shop.score(id, 1);
    await pull({ passIf: 'correctness' });
    expect(await store.traces.count()).toEqual({ passed: 105, failed: 0, unknown: 0 });
    shop.requests.length = 0;
    await pull({ passIf: 'correctness' });
    expect(JSON.stringify(shop.requests)).not.toMatch(/,io|inputs|traces\//i);
  });

  test('refuses a wrong key, which is not repeated', async () => {
    const { shop, pull } = await pulling(await newShop());
    const env = { ...shop.env, LANGFUSE_SECRET_KEY: 'mistyped', LANGSMITH_API_KEY: 'mistyped' };
    const error = await pull({ env }).catch((thrown) => thrown);
    expect(error.message).toMatch(/refused access \(401\)\. Check LANG\w+_KEY/);
    expect(error.message).not.toContain('mistyped');
  });
});

describe.each(Object.entries({ Langfuse: () => mockLangfuse(), LangSmith: () => mockLangSmith() }))(
  'the time pulled from %s',
  (_, newShop) => {
    test('is a week unless told, and a trace that crosses its start is whole', async () => {
      const { shop, pull, runs } = await pulling(await newShop());
      const began = daysAgo(9);
      shop.log(['old'], daysAgo(20));
      shop.log(['new']);
      const [crossing] = shop.log(['lost-1'], began);
      expect(await pull()).toMatchObject({ listed: 1 });
      expect(await pull({ since: new Date(began + 3) })).toMatchObject({ listed: 2, added: 1 });
      expect(storyOf((await runs()).get(crossing))).toEqual(lostStory('lost-1'));
      expect(await pull({ since: new Date(0) })).toMatchObject({ listed: 3, added: 1 });
      expect(await pull()).toMatchObject({ listed: 1 });
    });

    test('reaches back to where the last pull left off', async () => {
      const { shop, store, pull } = await pulling(await newShop());
      const [first = ''] = shop.log(['1']);
      await pull({ since: new Date(daysAgo(1)) });
      shop.log(['2']);
      shop.score(first, 1);
      skipDays(20);
      await pull({ since: new Date(daysAgo(1)), passIf: 'correctness' });
      expect(await store.traces.count()).toEqual({ passed: 1, failed: 0, unknown: 1 });
    });

    test('holds a run that never ended, once it has been quiet for an hour', async () => {
      const { shop, pull } = await pulling(await newShop());
      shop.begin('1');
      expect(await pull()).toMatchObject({ running: 1, added: 0 });
      skipDays(0.05);
      expect(await pull()).toMatchObject({ running: 0, added: 1 });
    });
  },
);

test("Langfuse's own judges are left out, and its environment variable narrows a pull", async () => {
  const { shop, pull } = await pulling(await mockLangfuse());
  for (const name of ['default', 'staging', 'langfuse-llm-as-a-judge']) shop.log([name], undefined, name);
  const env = { ...shop.env, LANGFUSE_TRACING_ENVIRONMENT: 'staging' };
  expect(await pull({ env })).toMatchObject({ project: 'shop (staging)', added: 1 });
  expect(await pull()).toMatchObject({ listed: 2, added: 1 });
});

test('wherever pulls break off among new runs and scores, the next leaves each run once, with its latest score', async () => {
  const round = fc.record({ runs: fc.nat(25), scored: fc.nat(), value: fc.nat(1), breaksAt: fc.nat(12) });
  const holds = async (newShop, rounds) => {
    const { shop, store, pull } = await pulling(await newShop());
    const expected = new Map<string, boolean | undefined>();
    for (const { runs, scored, value, breaksAt } of rounds) {
      for (const id of await shop.log(orders(runs + 1))) expected.set(id, undefined);
      const id = `${[...expected.keys()][scored % expected.size]}`;
      shop.score(id, value);
      expected.set(id, value === 1);
      const last = shop.requests.length + breaksAt;
      shop.hooks.intercept = () => (shop.requests.length > last ? { status: 401 } : undefined);
      await pull({ passIf: 'correctness' }).catch((error) => expect(error.kind).toBe('rejected'));
    }
    shop.hooks.intercept = undefined;
    await pull({ passIf: 'correctness' });
    const stored = (await collect(store.traces.heads())).map(({ source, verdict }) => [
      source.id,
      verdict?.passed,
    ]);
    expect(stored.sort()).toEqual([...expected].sort());
  };
  const mocks = fc.constantFrom<unknown>(mockLangfuse, mockLangSmith);
  await fc.assert(fc.asyncProperty(mocks, fc.array(round, { minLength: 2, maxLength: 4 }), holds), {
    numRuns: 8,
  });
});

test('pruning keeps the place of a pull, and what was pruned stays out', async () => {
  const { shop, store, pull, runs } = await pulling(await mockLangfuse());
  const [pruned = ''] = shop.log(['1', '2']);
  await pull();
  const trajectories = [`${(await runs()).get(pruned)?.id}`];
  expect(await store.upkeep.prune({ trajectories }, { marksOf: () => [] })).toMatchObject({
    unfinishedJobs: 0,
  });
  shop.score(pruned, 1);
  expect(await pull()).toMatchObject({ unchanged: 1, added: 0, skipped: [{ trace: pruned }] });
  expect(await store.upkeep.prune('everything', { marksOf: () => [] })).toMatchObject({ journals: 1 });
});

test('personal details are taken out on request', async () => {
  const { shop, pull, runs } = await pulling(await mockLangfuse());
  const [id] = shop.log(['ann@example.com']);
  await pull({ redact: ['emails'] });
  expect((await runs()).get(id)?.trajectory.task.input).toBe('Where is order [email 1]');
});

describe('a server', () => {
  async function answering(reply) {
    const given = await pulling(await mockLangfuse());
    given.shop.log(['1']);
    given.shop.hooks.intercept = reply;
    return given;
  }

  test('that limits the rate is left alone for as long as it asks', async () => {
    const times: number[] = [];
    const { pull } = await answering(() =>
      times.push(performance.now()) === 3 ? { status: 429, headers: { 'retry-after': '1' } } : undefined,
    );
    expect(await pull()).toMatchObject({ added: 1 });
    expect(Number(times[3]) - Number(times[2])).toBeGreaterThan(950);
  });

  test('that asks for hours ends the pull, and the next goes on', async () => {
    const limited = { status: 429, headers: { 'retry-after': '7200' } };
    const { shop, pull } = await answering(({ input }) => (input.filter ? limited : undefined));
    shop.log(['old'], daysAgo(20));
    await expect(pull({ since: new Date(daysAgo(30)) })).rejects.toThrow('Pull again in 120 min');
    shop.hooks.intercept = undefined;
    expect(await pull()).toMatchObject({ added: 2 });
  });

  test('that ended a long pull does not prolong a later one that asks for less', async () => {
    const { shop, pull } = await answering(({ input }) => (input.filter ? { status: 401 } : undefined));
    shop.log(['old'], daysAgo(20));
    await expect(pull({ since: new Date(daysAgo(30)) })).rejects.toThrow('refused access');
    shop.hooks.intercept = undefined;
    expect(await pull({ since: new Date(daysAgo(1)) })).toMatchObject({ listed: 1 });
  });

  test('that fails for a moment is asked again', async () => {
    let count = 0;
    const { pull } = await answering(() => (++count === 4 ? { status: 502, body: '<html>' } : undefined));
    expect(await pull()).toMatchObject({ added: 1 });
  });

  test('may redirect within itself, and to no other', async () => {
    const other = await mockServer({});
    const to = (location: string) => ({ status: 307, headers: { location } });
    const { shop, pull } = await answering(({ route }) =>
      route.includes('/old/') ? to('/moved') : undefined,
    );
    const env = { ...shop.env, LANGFUSE_HOST: `${shop.url}/old` };
    await expect(pull({ env })).rejects.toThrow('answered 404 for /moved');
    shop.hooks.intercept = () => to(`${other.url}/api/public/projects`);
    await expect(pull()).rejects.toThrow(`redirects to ${other.url}, and keys are not sent on`);
    expect(other.requests).toEqual([]);
  });

  test('that repeats the key in a complaint is quoted without it', async () => {
    const { shop, pull } = await answering(({ headers }) => ({
      status: 422,
      body: `Bad ${headers.authorization} for ${shop.key}`,
    }));
    await expect(pull()).rejects.toThrow('Bad Basic [redacted] for [redacted].');
  });

  test.each([
    ['<!doctype html>', 'did not answer in JSON. Check that LANGFUSE_BASE_URL'],
    [{ hello: 1 }, 'did not answer with the next page'],
    [{ data: [], meta: { cursor: 'same' } }, 'did not answer with the next page'],
  ])('that answers %j is not taken for an empty project', async (body, message) => {
    const { pull } = await answering(() => ({ body }));
    await expect(pull()).rejects.toThrow(message);
  });

  test('that cannot give one trace does not hold up the rest', async () => {
    const { shop, pull } = await pulling(await mockLangfuse(3));
    const [large = ''] = shop.log(['1', '2']);
    shop.hooks.intercept = ({ route }) => (route.endsWith(large) ? { status: 413 } : undefined);
    expect(await pull()).toMatchObject({ added: 1, skipped: [{ trace: large }] });
    shop.hooks.intercept = undefined;
    expect(await pull()).toMatchObject({ added: 1, skipped: [] });
  });
});

test.each([
  [{ env: { LANGFUSE_SECRET_KEY: ' ' } }, 'LANGFUSE_SECRET_KEY is not set'],
  [{ env: { LANGFUSE_HOST: 'ann:hidden@no-scheme' } }, /^LANGFUSE_BASE_URL must be the address[^@]*$/],
  [{ platform: 'langsmith', env: { LANGSMITH_API_KEY: 'hid\nden' } }, /^(?!.*hid).*contains a line break/],
  [{ platform: 'weave' }, 'langfuse, langsmith, phoenix, mlflow'],
  [{ since: new Date(Number.NaN) }, 'a date in the past'],
  [{ passIf: 'a or b' }, 'Cannot read the rule'],
])('%j is refused before anything is sent', async (options, message) => {
  const { shop, pull } = await pulling(await mockLangfuse());
  const env = { ...shop.env, LANGSMITH_ENDPOINT: shop.url, ...(options as PullOptions).env };
  await expect(pull({ ...(options as PullOptions), env })).rejects.toThrow(message);
  expect(shop.requests).toEqual([]);
});
