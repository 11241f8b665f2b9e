import { describe, expect, it, vi } from 'vitest';
import { recallFetch } from '../../../src/attach/adapters/fetch.js';
import { openMemory } from '../../../src/attach/memory/index.js';
import { isWithheld } from '../../../src/lessons/holdout/exposure.js';
import { collect } from '../../support/scratch.js';
import { post, provider, scratchMemory, storeWith } from '../../support/serving.js';

const ids = (count: number) => Array.from({ length: count }, (_, at) => `c${at}`);
const conversationWhere = (test: (id: string) => boolean) => ids(100).find(test)!;

describe('the draw', () => {
  it('withholds the share asked for, and each lesson independently of another', () => {
    const draws = ids(10_000).map((id) => [isWithheld(id, 'a', 0.3), isWithheld(id, 'b', 0.3)]);
    expect(draws.filter(([a]) => a).length / 10_000).toBeCloseTo(0.3, 1.6);
    expect(draws.filter(([a, b]) => a && b).length / 10_000).toBeCloseTo(0.09, 1.8);
    expect(ids(1000).some((id) => isWithheld(id, 'a', 0))).toBe(false);
  });
});

describe('a holdout', () => {
  it('keeps a lesson out of every request of a conversation, in any process, and records it', async () => {
    const { store, location } = await storeWith('Refund in cents.', 'Refund to the same card.');
    const upstream = await provider();
    const id = conversationWhere((one) => isWithheld(one, 'l0', 0.25) && !isWithheld(one, 'l1', 0.25));
    const messages: object[] = [];
    // A smaller share would show it, but the conversation has had its draw.
    for (const holdout of [0.25, 0]) {
      const memory = scratchMemory({ store: location, holdout });
      messages.push({ role: 'user', content: `Refund order ${messages.length}.` });
      const headers = { 'x-unrepeat-conversation': id };
      await (
        await post(`${upstream.url}/chat/completions`, { messages }, headers, recallFetch(memory))
      ).text();
      messages.push({ role: 'assistant', content: 'Done.' });
      await memory.close();
    }
    expect(upstream.requests.map(({ text }) => [/in cents/.test(text), /same card/.test(text)])).toEqual([
      [false, true],
      [false, true],
    ]);
    expect(await collect(store.proofs.draws())).toMatchObject([
      { lesson: 'l0', shown: false, probability: 0.75, passed: null },
      { lesson: 'l1', shown: true, probability: 0.75, passed: null },
    ]);
  });

  it('plays no part in a recall that is not recorded', async () => {
    const { location } = await storeWith('Refund in cents.');
    expect((await scratchMemory({ store: location, holdout: 0.999 }).recall('A refund')).lessons).toEqual([
      'l0',
    ]);
  });

  it('serves no candidate, in advice or in a guard', async () => {
    const { store, location } = await storeWith('Refund in cents, with refund_order.');
    await store.lessons.edit((await store.lessons.list())[0]!, { status: 'candidate' });
    const memory = scratchMemory({
      store: location,
      holdout: 0.01,
      watch: { guards: { '*': 'second-look' } },
    });
    const turn = await memory.turn(
      { messages: [{ role: 'user', content: 'Refund order 7.' }], tools: [{ name: 'refund_order' }] },
      conversationWhere((one) => !isWithheld(one, 'l0', 0.01)),
    );
    const again = await turn!.review!({ content: [{ type: 'tool_use', id: 'a', name: 'refund_order' }] });
    expect([turn!.inserts, again]).toEqual([[], undefined]);
  });

  it('measures candidates where they are served, names only what it gave, and never withholds a pinned lesson', async () => {
    const { store, location } = await storeWith('Refund in cents.', 'Refund to the same card.');
    const [first, second] = await store.lessons.list();
    await store.lessons.edit(first!, { status: 'candidate' });
    await store.lessons.edit(second!, { pinned: true });
    const memory = scratchMemory({ store: location, candidates: true, holdout: 0.5 });
    for (const conversation of ids(12)) {
      const { advice, lessons } = await memory.recall('Refund order 7.', { conversation });
      const expected = isWithheld(conversation, 'l0', 0.5) ? ['l1'] : ['l0', 'l1'];
      expect([lessons.toSorted(), advice.includes('in cents')]).toEqual([expected, expected.length === 2]);
    }
  });

  it('retires a harmful lesson by itself, and says why', async () => {
    const { store, location } = await storeWith('Refund in euros.');
    const before = scratchMemory({ store: location, holdout: 0.5 });
    for (const conversation of ids(30)) {
      const { advice } = await before.recall('Refund order 7.', { conversation });
      await before.record(conversation, [{ role: 'user', content: 'Refund order 7.' }]);
      await before.report(conversation, { passed: advice === '' });
    }
    const later = scratchMemory({ store: location, holdout: 0.5 });
    await later.recall('Hello', { conversation: 'next' });
    await vi.waitFor(
      () => expect([...before.warnings, ...later.warnings].join()).toMatch(/l0 was retired/),
      10_000,
    );
    expect(await store.lessons.list()).toMatchObject([
      {
        status: 'retired',
        reason: expect.stringMatching(/On live traffic .* -100 .*: 0 of \d+ passed with it/),
      },
    ]);
    expect(await store.proofs.list()).toMatchObject([{ way: 'live', decision: 'harms', bias: 'none' }]);
  });

  it('is refused where it is no share, or has nowhere to record', () => {
    for (const holdout of [1, 20, -0.1, Number.NaN])
      expect(() => openMemory({ holdout })).toThrow(/less than 1/);
    expect(() => openMemory({ holdout: 0.2, lessons: 'lessons.jsonl' })).toThrow(/Name a store/);
  });
});
