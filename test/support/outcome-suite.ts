import { describe, expect, test } from 'vitest';
import { importTraces } from '../../src/app/import.js';
import { learn } from '../../src/app/learn.js';
import { learnView } from '../../src/cli/views/learn.js';
import { chat, messagesOf, modelCall, postSpan, turn } from './chats.js';
import { collect, scratchStore } from './scratch.js';
import { scratchMemory, scratchServer } from './serving.js';

const texts = ['Refund my order', 'I cannot.'];

export function outcomeSuite(place: () => string) {
  const ways = {
    import: ({ store, id }) => importTraces(store, [chat(id, texts)]),
    adapter: ({ memory, id }) => turn(memory, texts, id),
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
