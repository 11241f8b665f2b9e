import { describe, expect, test } from 'vitest';
import { learnView } from '../../src/cli/views/learn.js';
import { learn } from '../../src/learn/index.js';
import { importTraces } from '../../src/traces/import.js';
import { chat, messagesOf, modelCall, postChat, postSpan, turn } from './chats.js';
import { collect, scratchStore } from './scratch.js';
import { provider, scratchMemory, scratchServer } from './serving.js';

const texts = ['Refund my order', 'I cannot.'];

export function outcomeSuite(place: () => string) {
  const ways = {
    import: ({ store, id }) => importTraces(store, [chat(id, texts)]),
    adapter: ({ memory, id }) => turn(memory, texts, id),
    async proxy({ location, id }) {
      const { url, close } = await scratchServer({
        memory: { store: location },
        upstream: (await provider()).url,
      });
      await postChat(url, texts.slice(0, 1), id);
      await close();
    },
    async upload({ location, id }) {
      const { url, close } = await scratchServer({ memory: { store: location } });
      const body = JSON.stringify({ id, messages: messagesOf(texts) });
      const headers = { 'content-type': 'application/octet-stream' };
      expect((await fetch(`${url}/api/files/chats.jsonl`, { method: 'POST', body, headers })).status).toBe(
        200,
      );
      await close();
    },
    async spans({ location, id }) {
      const { url, close } = await scratchServer({ memory: { store: location } });
      await postSpan(url, 'a', '1', modelCall(texts, id));
      await close();
    },
  };

  describe.each(Object.keys(ways))('a run that comes by %s', (way) => {
    test.each(['before', 'after'])('gets an outcome that comes %s it', async (order) => {
      const [location, id] = [place(), 'ann@example.com'];
      const [store, memory] = [
        await scratchStore({ location, blocking: false }),
        scratchMemory({ store: location }),
      ];
      const steps = [
        () => memory.report(id, { passed: false, reference: { output: 'Refunded.' } }),
        () => ways[way]({ store, memory, location, id }),
      ];
      for (const step of order === 'before' ? steps : steps.reverse()) await step();
      await memory.flush();
      expect(await collect(store.traces.heads())).toMatchObject([{ verdicts: [{ passed: false }] }]);
      expect(await collect(store.traces.read())).toMatchObject([{ reference: { output: 'Refunded.' } }]);
    });
  });

  test('an outcome goes to the latest run with its id, and to no run of another agent', async () => {
    const store = await scratchStore({ location: place() });
    await store.traces.add([chat('7', texts)]);
    const [latest] = await store.traces.add([chat('7', ['Cancel it', 'Done.'])]);
    await store.traces.add([chat('7', texts)]);
    await store.forAgent('other').traces.add([chat('7', texts)]);
    expect(await store.conversations.report('7', { passed: true, judge: 'tool' })).toBe(latest.id);
  });

  test('an imported run is found by its id, and has the lessons that were recalled under it', async () => {
    const location = place();
    const [store, memory] = [
      await scratchStore({ location, blocking: false }),
      scratchMemory({ store: location }),
    ];
    await store.lessons.add('one', {
      rule: 'Refund an order in cents.',
      evidence: [],
      author: 'person',
      status: 'active',
    });
    await memory.recall(texts[0], { conversation: '7' });
    await memory.flush();
    const { ids } = await importTraces(store, [chat('7', texts), chat('8', texts)]);
    expect(await store.lessons.exposures(ids[0])).toMatchObject([{ lesson: 'one', shown: true }]);
    expect(await store.conversations.find({ id: '8' })).toMatchObject({ trajectory: ids[1] });
  });

  test('`learn` counts the outcomes that match no run', async () => {
    const store = await scratchStore({ location: place() });
    for (const id of ['7', 'typo', 'typo', 'later'])
      await store.conversations.report(id, { passed: false, judge: 'tool' });
    await store.traces.add([chat('7', texts)]);
    const report = await learn(store);
    expect(report).toMatchObject({ failures: 1, unmatchedOutcomes: 2 });
    expect(learnView(report)).toContain('2 reported outcomes matched no run.');
  });
}
