import { describe, expect, test, vi } from 'vitest';
import { catchUp } from '../../src/browse/catch-up.js';
import { prune, withSubAgents } from '../../src/browse/upkeep/index.js';
import { advised } from '../../src/core/advice.js';
import { between, pick, type Random, seededRandom } from '../../src/core/random.js';
import type { Store } from '../../src/core/store.js';
import { learn } from '../../src/learn/index.js';
import { add, rename, split } from '../../src/learn/taxonomy/edits.js';
import { importTraces } from '../../src/traces/import.js';
import { type Made, traceOf } from '../unit/learn/runs.js';
import { chat, modelCall, postSpan, turn } from './chats.js';
import { collect, scratchStore } from './scratch.js';
import { scratchMemory, scratchServer } from './serving.js';
import { storedAmong } from './stored-text.js';

const later = '9000-01-01T00:00:00.000Z';
const byPerson = { evidence: [], author: 'person', status: 'active' } as const;
const pruneById = async (store: Store, id: string) =>
  prune(store, { trajectories: await withSubAgents(store, id) });

function personOf(random: Random) {
  const drawn = (from: string, length: number) =>
    Array.from({ length }, () => pick(random, [...from])).join('');
  const latin = () => drawn('bdgkmprtvz', 3) + drawn('aiou', 1) + drawn('bdgkmprtvz', between(random, 3, 6));
  return [
    drawn('BDGKÖ', 1) + latin(),
    latin(),
    latin().toUpperCase(),
    drawn('山田佐藤鈴木高橋渡辺伊中村小林加吉松井清水森池', 4),
    drawn('アイウエオカキクケコサシスセソタチツテト', 5),
    drawn('123456789', 16),
    `${drawn('QXZW', 3)}${drawn('23456789', 2)}${drawn('QXZW', 2)}`,
  ];
}

/** Two failures: one that everybody has, and one whose error quotes the person. */
const failuresOf = (words: string[], at: number) =>
  [`card of ${words.join(' ')} was declined. Use another card.`, 'amount must be in cents'].map(
    (error, trial) =>
      traceOf({
        request: `I am ${words.join(', ')}. Please refund my order.`,
        task: `ticket-${at}-${trial}`,
        made: [['refund', { amount: 12.5, name: words[0] }, `Error: ${error}`]],
        right: [['refund', { amount: 1250, name: words[0] }]],
        reply: `Sorry, ${words[0]}.`,
      }),
  );

/** Writes the words everywhere that a person, a model or an earlier release could have put them. */
async function quote(store: Store, words: string[], [own, other]: string[]) {
  const said = words.join(' ');
  const types = await store.taxonomy.revise(
    add({ name: `${words[0]} ${words[1]} declined`, definition: said }),
  );
  const { id: type } = types.find(({ definition }) => definition === said)!;
  await store.taxonomy.revise(rename(type, { name: `Card of ${words[2].slice(0, -1)}… ${own}` }));
  await store.taxonomy.revise(split(type, { name: `Part ${own}`, phrases: [words[3], 'refund'] }));
  const evidence = [own, other].map((trajectory) => ({ trajectory, step: 2 }));
  const draft = {
    ...byPerson,
    type,
    evidence,
    rule: `Never refund ${said} twice.`,
    example: said,
    cues: words,
  };
  const first = await store.lessons.add(`for-${words[1]}`, draft);
  const lesson = await store.lessons.edit(first, { when: `the user is ${words[3]}`, toolFix: said });
  await store.vectors.put('flat', [{ lesson, vector: Float32Array.of(0.6, 0.8) }]);
  const exposures = [{ lesson: lesson.id, version: 2, shown: true, probability: 1 }];
  const notes = [{ anchor: 'a', text: lesson.rule, exposures }];
  await store.conversations.save([{ id: own, trajectory: other, state: { id: 'other', notes, turns: 1 } }]);
  await store.traces.add([chat(`advised-${own}`, [advised('Hello', lesson.rule), 'Hi'])]);
  await store.taxonomy.saveDiagnoses([
    { trajectory: other, author: 'person', faults: [{ step: 2, type, reason: `As for ${said}` }] },
    { trajectory: other, author: 'model', faults: [{ step: 2, reason: said }], carriedFrom: own },
  ]);
  await store.reflections.add({ input: 'Another refund' }, { text: `Think of ${said}` });
  const breakages = [{ input: 'Refund', with: said, without: '' }];
  await store.proofs.put({
    id: own,
    way: 'tasks',
    at: later,
    lessons: [lesson],
    tried: [],
    breakages,
  } as never);
  const job = await store.jobs.open('learn', { own });
  await job.journal.write('key', said);
  await job.close('unfinished');
}

export function erasureSuite(place: () => string) {
  const cases = ['id', 'age', 'agent'].flatMap((way) => [1, 2].map((seed) => [way, seed] as const));
  test.each(cases)('no personal string outlasts a prune by %s (seed %i)', async (way, seed) => {
    const [random, location] = [seededRandom(seed + way.length * 10), place()];
    const store = await scratchStore({ location });
    const people = Array.from({ length: 6 }, () => personOf(random));
    const runs = people.map(failuresOf);
    const going = way === 'agent' ? 6 : between(random, 1, 3);
    vi.useFakeTimers({ toFake: ['Date'], now: new Date('2020-01-01') });
    const old = await store.traces.add(runs.slice(0, going).flat()).finally(vi.useRealTimers);
    const ids = [...old, ...(await store.traces.add(runs.slice(going).flat()))].map(({ id }) => id);
    const shared = (await learn(store)).lessons.find(({ evidence }) => evidence.length > 1)!;
    for (const at of [0, 1, 2, 3]) await quote(store, people[at], [ids[2 * at], ids[11 - at]]);
    await catchUp(store);
    const [gone, kept] = [people.slice(0, going).flat(), people.slice(going).flat()];
    expect(await storedAmong(location, gone)).toEqual(gone);

    if (way === 'id')
      for (const { source } of runs.slice(0, going).flat()) await pruneById(store, source.id!);
    else await prune(store, way === 'age' ? { before: '2021-01-01T00:00:00.000Z' } : 'everything');
    const cutShort = gone.map((word) => (/^[A-Z]+$/.test(word) ? word.slice(0, -1) : word));
    expect(await storedAmong(location, cutShort)).toEqual([]);
    await importTraces(store, runs.flat());
    await learn(store);
    await catchUp(store);
    expect(await storedAmong(location, [...cutShort, ...kept])).toEqual(kept);
    if (way === 'agent') return;
    expect((await store.lessons.versions(shared.id))[0].rule).toContain(shared.rule.split(' This avoids')[0]);
    const served = await store.lessons.list(['active']);
    const typeIds = (await store.taxonomy.types()).map(({ id }) => id);
    expect(served.filter(({ type }) => typeIds.includes(type!))).toHaveLength(4);
    expect(served.map(({ rule }) => rule)).toContain('Never refund [erased] twice.');
    expect(await store.vectors.missing('flat', ['active'], '')).toHaveLength(going);
  });

  test('a name goes although each half is known, and a rule that nothing supports then is not served', async () => {
    const store = await scratchStore({ location: place() });
    const names = ['Maria Gonzalez', 'Maria Lopez', 'Ana Gonzalez'];
    await store.traces.add(names.map((name) => chat(name, [`I am ${name}, never call`, 'Noted.'])));
    await store.lessons.add('one', { ...byPerson, rule: 'Never call Maria Gonzalez at night.' });
    await store.lessons.add('two', { ...byPerson, rule: 'Never call Maria Lopez at night.' });
    const { masked } = await pruneById(store, names[0]);
    expect(masked).toEqual({ lessons: ['one'], types: [], quarantined: ['one'] });
    expect(await store.lessons.list()).toMatchObject([
      { rule: 'Never call [erased] at night.', status: 'quarantined' },
      { rule: 'Never call Maria Lopez at night.', status: 'active', version: 1 },
    ]);
  });

  test("a lesson keeps the agent's own words when its last run ages out", async () => {
    const store = await scratchStore({ location: place() });
    const system = 'Always state each amount in cents. The customer is Okonkwo.';
    await store.traces.add([
      traceOf({ system, request: 'Never mind', made: [['issue_refund', { order_id: 1 }]] }),
    ]);
    const rule = 'Never call issue_refund before you have the order_id, and state the amount in cents.';
    await store.lessons.add('one', { ...byPerson, rule, example: 'For Okonkwo' });
    await prune(store, { before: later });
    expect(await store.lessons.list()).toMatchObject([{ rule, example: 'For [erased]', status: 'active' }]);
  });

  test('approved lessons keep the formats that they teach when all their runs age out', async () => {
    const store = await scratchStore({ location: place() });
    const made = (at: number) => [['book', { date: at }, 'Error: WEI CHEN, use DD.MM.YYYY.']] as Made[];
    await store.traces.add([1, 2, 3].map((at) => traceOf({ request: `ola here ${at}`, made: made(at) })));
    const rule = 'write `date` as DD.MM.YYYY.';
    await store.lessons.add('one', {
      ...byPerson,
      rule: `${rule} This avoids the error "WEI CHEN"`,
      avoids: 'WEI CHEN',
      cues: ['ola'],
    });
    await store.lessons.add('two', { ...byPerson, rule: 'Greet ola.' });
    await prune(store, { before: later });
    expect(await store.lessons.list()).toMatchObject([
      { rule, cues: [], status: 'active' },
      { rule: 'Greet [erased].', status: 'quarantined' },
    ]);
  });

  test('what several named users said is not their own, and what one said many times is', async () => {
    const store = await scratchStore({ location: place() });
    const said = ['a', 'b', 'c', 'a', 'a'].map((user, at) =>
      chat(`${at}`, [`Express for ${user === 'a' ? 'Okonkwo' : 'me'}`], { user }),
    );
    await store.traces.add(said);
    await store.lessons.add('one', { ...byPerson, rule: 'Send no Express.', example: 'Express for Okonkwo' });
    await prune(store, { before: later });
    expect(await store.lessons.list()).toMatchObject([{ example: 'Express for [erased]', status: 'active' }]);
  });

  test("a comparison's copy of a lesson loses the words too, even after its job has aged out", async () => {
    const location = place();
    const store = await scratchStore({ location });
    const job = await store.jobs.open('compare', {});
    await job.close('finished');
    await store
      .forAgent(`compare/${job.id}/train`)
      .lessons.add('one', { ...byPerson, rule: 'Greet Okonkwo.' });
    await prune(store, { before: later });
    await store.lessons.add('one', { ...byPerson, rule: 'Greet Okonkwo.' });
    await store.traces.add([chat('1', ['I am Okonkwo'])]);
    await pruneById(store, '1');
    expect(await storedAmong(location, ['Okonkwo'])).toEqual([]);
  });

  resendingSuite(place);
}

function resendingSuite(place: () => string) {
  const history = ['Hi', 'Hello', 'I am Okonkwo', 'Which order?', 'The one to Zanzibar', 'Refunded.'];
  const next = [...history, 'Thanks', 'Goodbye'];
  const words = ['Okonkwo', 'Zanzibar', 'ticket-9'];
  const prunes = {
    id: pruneById,
    age: (store) => prune(store, { before: later }),
    agent: (store) => prune(store, 'everything'),
  };

  describe.each(Object.keys(prunes))('after a prune by %s', (way) => {
    test.each(['ticket-9', undefined])(
      'the next turn of %s is not stored, and other chats are',
      async (name) => {
        const location = place();
        const [store, memory] = [
          await scratchStore({ location, blocking: false }),
          scratchMemory({ store: location }),
        ];
        let id = '';
        for (const length of [2, 4, 6]) id = await turn(memory, history.slice(0, length), name);
        await prunes[way](store, id);
        await turn(memory, next, name);
        const restarted = scratchMemory({ store: location });
        const regenerated = [...history.slice(0, 3), 'Pardon?'];
        for (const texts of [next, next.slice(4), regenerated]) await turn(restarted, texts);
        await turn(scratchMemory({ store: location }), next, name);
        expect(await storedAmong(location, words)).toEqual([]);

        for (const texts of [
          ['Hi', 'Hello'],
          ['Hi', 'Hello', 'I am Ito', 'Which order?'],
        ])
          await turn(restarted, texts);
        await turn(restarted, ['A new matter', 'Go on'], id);
        await restarted.report(id, { passed: true });
        await restarted.flush();
        expect(await store.traces.count()).toEqual({ passed: 1, failed: 0, unknown: 1 });
      },
    );

    test.each(['ticket-9', undefined])('late spans of %s are not stored', async (name) => {
      const location = place();
      const store = await scratchStore({ location, blocking: false });
      const { url, close } = await scratchServer({ memory: { store: location } });
      await postSpan(url, 'a', '1', modelCall(history, name));
      await expect.poll(() => store.traces.count()).toMatchObject({ unknown: 1 });
      await prunes[way](store, name ?? 'a'.repeat(32));
      expect(await postSpan(url, 'a', '2', { 'gen_ai.tool.call.result': 'Okonkwo' })).toBe(200);
      await postSpan(url, 'b', '1', modelCall(next, name));
      await postSpan(url, 'c', '1', modelCall(['I am Ito', 'Which order?']));
      expect(await storedAmong(location, words)).toEqual([]);
      await close();
      expect(await collect(store.traces.read())).toMatchObject([
        { trajectory: { task: { input: 'I am Ito' } } },
      ]);
    });
  });

  test('a new conversation that happens to go as a pruned one went is recorded', async () => {
    const location = place();
    const [store, memory] = [
      await scratchStore({ location, blocking: false }),
      scratchMemory({ store: location }),
    ];
    const opening = ['Track my order', 'Which one?'];
    await pruneById(store, await turn(memory, opening));
    for (const texts of [opening, [...opening, 'The blue one', 'It is on its way.']])
      await turn(memory, texts, 'new');
    expect(await collect(store.traces.read())).toMatchObject([{ trajectory: { steps: { length: 4 } } }]);
  });

  test('a late outcome or diagnosis, and advice that a process still holds, bring nothing back', async () => {
    const location = place();
    const store = await scratchStore({ location, blocking: false });
    const [{ id }] = await store.traces.add([chat('ticket-9', history)]);
    await store.lessons.add('one', { ...byPerson, rule: 'Refund a parcel as for Okonkwo.' });
    const memory = scratchMemory({ store: location });
    const other = ['Refund a parcel', 'Done.'];
    expect((await memory.recall(other[0], { conversation: 'other' })).advice).toContain('Okonkwo');
    await turn(memory, other, 'other');
    await pruneById(store, 'ticket-9');
    await turn(memory, [...other, 'Good', 'Bye'], 'other');
    await store.conversations.report('ticket-9', {
      passed: false,
      judge: 'person',
      feedback: 'Okonkwo left',
    });
    await store.taxonomy.saveDiagnoses([{ trajectory: id, author: 'model', faults: [], micro: 'Zanzibar' }]);
    expect(await storedAmong(location, words)).toEqual([]);
    expect(await collect(store.traces.read())).toMatchObject([{ trajectory: { steps: { length: 4 } } }]);
  });

  test('a pruned attempt of our own actors can be made again, but not imported again', async () => {
    const store = await scratchStore({ location: place() });
    const attempt = chat(undefined, history, { format: 'unrepeat' });
    await store.traces.add([attempt]);
    await prune(store, 'everything');
    expect(await importTraces(store, [attempt])).toMatchObject({ added: 0 });
    expect(await store.traces.add([attempt])).toMatchObject([{ change: 'added' }]);
  });

  test('an import says what it left out, and takes it once it is readmitted', async () => {
    const store = await scratchStore({ location: place() });
    const run = chat('1', history, { file: 'a.jsonl' });
    await importTraces(store, [run]);
    await pruneById(store, '1');
    expect(await importTraces(store, [run, chat('1', ['Another matter', 'Go on'])])).toMatchObject({
      added: 1,
      skipped: [{ file: 'a.jsonl', reason: expect.stringContaining('1 of its runs was pruned') }],
    });
    await store.upkeep.readmit();
    expect(await importTraces(store, [run])).toMatchObject({ added: 1, skipped: [] });
  });
}
