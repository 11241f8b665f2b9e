import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { LessonDraft } from '../../src/core/lesson.js';
import { numbered, type Trace } from '../../src/core/trial.js';
import { collect, scratchStore } from './scratch.js';

const trace = (texts: string[], source: Partial<Trace['source']> = {}): Trace => ({
  source: { format: 'test', collection: 'set', id: 'run-1', ...source },
  trajectory: {
    task: { id: '1', input: 'Hello' },
    steps: numbered(texts.map((text) => ({ role: 'user', text }))),
    output: '',
  },
});
const draft = (rule: string): LessonDraft => ({ rule, evidence: [], author: 'person', status: 'active' });

/** What every database must do. `place` gives the location of a new, empty store. */
export function storeSuite(place: () => string, blocking = true) {
  const open = (options = {}) => scratchStore({ blocking, location: place(), ...options });

  test('updates a trajectory only with one that begins with all of its steps', async () => {
    const { traces } = await open();
    const changes = await traces.add([
      trace(['a']),
      trace(['a']),
      trace(['a', 'b']),
      trace(['a']),
      trace(['a', 'c']),
    ]);
    expect(changes.map(({ change }) => change)).toEqual(['added', 'none', 'grown', 'none', 'added']);
    const stored = await collect(traces.read());
    expect(stored.map(({ trajectory }) => trajectory.steps.map(({ text }) => text).join('')).sort()).toEqual([
      'ab',
      'ac',
    ]);
  });

  test('keeps judged trajectories with no id apart when one merely opens like the other', async () => {
    const { traces } = await open();
    const verdict = { passed: false, judge: 'oracle' } as const;
    const changes = await traces.add(
      [['a'], ['a', 'b']].map((texts) => ({ ...trace(texts, { id: undefined }), verdict })),
    );
    expect(changes.map(({ change }) => change)).toEqual(['added', 'added']);
  });

  test("lets a person's verdict win, then a grade, then a check", async () => {
    const { traces } = await open();
    const { id } = (await traces.add([trace(['a'])]))[0]!;
    const counted = async () => (await collect(traces.read()))[0]?.verdict?.passed;
    await traces.judge(id, 'grade', { passed: false, judge: 'oracle' });
    await traces.judge(id, 'check', { passed: true, judge: 'tool' });
    expect(await counted()).toBe(false);
    await traces.judge(id, 'check', { passed: true, judge: 'person' });
    await traces.judge(id, 'grade', { passed: null, judge: 'model' });
    expect(await counted()).toBe(true);
    expect(await traces.count()).toEqual({ passed: 1, failed: 0, unknown: 0 });
  });

  test("takes back a person's verdicts, the latest first, and their labels", async () => {
    const { traces, lessons, proofs, taxonomy } = await open();
    const [{ id }] = await traces.add([trace(['a'])]);
    const opinion = { passed: true, judge: 'model', provisional: true } as const;
    await lessons.expose(id, [{ lesson: 'one', version: 1, shown: true, probability: 0.5 }]);
    await traces.judge(id, 'check', opinion);
    for (const passed of [false, true]) await traces.judge(id, 'grade', { passed, judge: 'person' });
    await traces.withdraw(id);
    expect(await traces.count()).toEqual({ passed: 0, failed: 1, unknown: 0 });
    expect(await collect(proofs.draws())).toMatchObject([{ passed: false }]);
    await traces.withdraw(id);
    await traces.withdraw(id);
    expect(await collect(traces.heads())).toMatchObject([{ verdict: opinion, verdicts: [opinion] }]);
    expect(await collect(proofs.draws())).toMatchObject([{ passed: null }]);
    await traces.judge(id, 'grade', { passed: true, judge: 'person' });
    expect(await collect(proofs.draws())).toMatchObject([{ passed: true }]);

    const authors = ['model', 'person'] as const;
    await taxonomy.saveDiagnoses(authors.map((author) => ({ trajectory: id, author, faults: [] })));
    await taxonomy.dropLabels(id);
    expect(await taxonomy.diagnoses()).toMatchObject([{ author: 'model' }]);
  });

  test('reads every trace once across pages, with the trials of a task together', async () => {
    const { traces } = await open();
    await traces.add(Array.from({ length: 230 }, (_, n) => trace([`${n}`], { collection: `set-${n % 7}` })));
    const stored = await collect(traces.read());
    expect(new Set(stored.map(({ id }) => id)).size).toBe(230);
    expect(stored.filter(({ taskKey }, at) => taskKey !== stored[at - 1]?.taskKey)).toHaveLength(7);
    const stretch = { first: stored[20], last: stored[150] };
    expect(await collect(traces.read({ stretch }))).toEqual(stored.slice(20, 151));
  });

  test('gives back any text unchanged', async () => {
    const { traces } = await open();
    const text = fc.string({
      unit: fc.oneof(fc.constantFrom('\0', '\ud800', "'", '"'), fc.string({ unit: 'binary', maxLength: 1 })),
    });
    await fc.assert(
      fc.asyncProperty(text, async (value) => {
        const { id } = (await traces.add([trace([value])]))[0]!;
        expect((await collect(traces.read({ ids: [id] })))[0]?.trajectory.steps[0]?.text).toBe(value);
      }),
      { numRuns: 30 },
    );
  });

  test('keeps every version of a lesson, and refuses a stale edit', async () => {
    const { lessons } = await open();
    const first = await lessons.add('one', draft('Send cents.'));
    await lessons.edit(first, { rule: 'Send whole cents.' });
    await expect(lessons.edit(first, { rule: '' })).rejects.toThrow('has changed since version 1');
    expect((await lessons.add('one', draft('Other.'))).rule).toBe('Send whole cents.');
    expect((await lessons.versions('one')).map(({ rule }) => rule)).toEqual([
      'Send cents.',
      'Send whole cents.',
    ]);
  });

  test('searches the latest words of its own agent, and reads a query as text', async () => {
    const location = place();
    const [ours, theirs] = [await open({ location }), await open({ location, agent: 'other' })];
    await ours.lessons.edit(await ours.lessons.add('one', draft('Pad the code.')), {
      rule: 'Refunds are in cents.',
    });
    await theirs.lessons.add('two', draft('Never refund.'));
    expect((await ours.lessons.search(`can't "refund" OR (NEAR*`, 5)).map(({ id }) => id)).toEqual(['one']);
    expect(await ours.lessons.search('pad', 5)).toEqual([]);
    expect(await ours.lessons.search('refund', 5, ['proven'])).toEqual([]);
  });

  test('resumes an unfinished job, and never a finished one', async () => {
    const { jobs } = await open();
    const first = await jobs.open('run', { seed: 1 });
    await first.journal.write('key', 'value');
    await first.close('unfinished');
    const second = await jobs.open('run', { seed: 1 });
    expect(await second.journal.read('key')).toEqual({ done: true, value: 'value' });
    await second.close('finished');
    const third = await jobs.open('run', { seed: 1 });
    expect(await third.journal.read('key')).toBeUndefined();
    const fresh = await jobs.open('run', { seed: 1 }, { fresh: true });
    expect([fresh.id === third.id, (await jobs.open('run', { seed: 1 })).id]).toEqual([false, fresh.id]);
  });

  test("counts reservations against a cap, and frees a dead process's", async () => {
    const { jobs } = await open();
    const charge = { role: 'actor', inputTokens: 40, outputTokens: 20, cost: 1 };
    const { ledger } = await jobs.open('run', {});
    expect(await ledger.reserve(charge, { maxTokens: 100 })).toBeDefined();
    expect(await ledger.reserve(charge, { maxTokens: 100 })).toBeUndefined();
    expect(await ledger.reserve(charge, { maxCost: 1.5 })).toBeUndefined();
    expect(await (await jobs.open('run', {})).ledger.reserve(charge, { maxTokens: 100 })).toBeDefined();
  });

  test('ranks a rare word above a common one, and finds other forms of a word', async () => {
    const { lessons } = await open();
    const rules = [
      'Check the order first.',
      'Check the order twice.',
      'Check the order again.',
      'Do not tip a café.',
    ];
    for (const [at, rule] of rules.entries()) await lessons.add(`${at}`, draft(rule));
    const found = async (text: string) => (await lessons.search(text, 5)).map(({ id }) => id);
    expect(await found('orders with tips')).toEqual(['3', '0', '1', '2']);
    for (const text of ['CAFE', 'not', 'tip\0']) expect(await found(text)).toEqual(['3']);
    expect(await found('!?')).toEqual([]);
  });

  test('finds the reflections on like tasks', async () => {
    const { reflections } = await open();
    await reflections.add({ input: 'Refund order 12' }, { text: 'In cents.' });
    await reflections.add({ input: 'Book a table' }, { text: 'Ask when.' });
    expect(await reflections.search('refunds', 5)).toEqual([{ text: 'In cents.', input: 'Refund order 12' }]);
  });

  test('finds the nearest lessons of a status, above a floor, in one agent and embedder', async () => {
    const store = await open();
    const at = (degrees: number) => Float32Array.of(Math.cos(degrees / 57.3), Math.sin(degrees / 57.3));
    for (const degrees of [5, 20, 30, 80]) {
      const status = degrees === 5 ? 'retired' : 'active';
      const lesson = await store.lessons.add(`${degrees}`, { ...draft('Rule.'), status });
      await store.vectors.put('flat', [{ lesson, vector: at(degrees) }]);
    }
    const nearness = { limit: 3, floor: 0.5, statuses: ['active'] } as const;
    expect((await store.vectors.nearest('flat', at(0), nearness)).map(({ id }) => id)).toEqual(['20', '30']);
    expect(await store.vectors.nearest('other', at(0), nearness)).toEqual([]);
    expect(await store.forAgent('other').vectors.nearest('flat', at(0), nearness)).toEqual([]);
    expect(await store.vectors.missing('other', ['active'], '20')).toMatchObject([
      { id: '30' },
      { id: '80' },
    ]);
    await expect(store.vectors.nearest('flat', new Float32Array(3), nearness)).rejects.toThrow(
      'have length 2',
    );
  });

  test('sorts ids by their bytes, whatever the language of the database', async () => {
    const { lessons } = await open();
    for (const id of ['b', 'a-c', 'ab', 'B']) await lessons.add(id, draft('Rule.'));
    expect((await lessons.list()).map(({ id }) => id)).toEqual(['B', 'a-c', 'ab', 'b']);
  });

  test('holds an outcome until its conversation arrives, and counts its draw', async () => {
    const { conversations, proofs, lessons } = await open();
    await conversations.report('ticket', { passed: true, judge: 'person' });
    await conversations.save([{ id: 'ticket', trace: trace(['a']), reply: 'r' }]);
    const { trajectory } = await conversations.find({ reply: 'r' });
    await lessons.expose(trajectory!, [{ lesson: 'one', version: 1, shown: false, probability: 0.8 }]);
    expect(await collect(proofs.draws())).toMatchObject([
      { trajectory, shown: false, probability: 0.8, passed: true },
    ]);
    expect(await lessons.wasDrawn('one')).toBe(true);
  });

  test("names the agents, and counts each one's runs that a lesson reached", async () => {
    const store = await open();
    const other = store.forAgent('Other');
    await store.forAgent('prove/0123456789').lessons.add('one', draft('Rule.'));
    await store.forAgent('taught').lessons.add('one', draft('Rule.'));
    const [{ id }] = await other.traces.add([trace(['a'])]);
    const shown = [1, 2].map((version) => ({ lesson: 'one', version, shown: true, probability: 1 }));
    await other.lessons.expose(id, shown);
    expect(await other.upkeep.agentNames()).toEqual(['Other', 'taught']);
    expect(await other.lessons.reach()).toMatchObject([{ lesson: 'one', shown: 1, withheld: 0 }]);
    expect(await store.lessons.reach()).toEqual([]);
  });

  test('counts sub-agents apart from runs, whatever a run says of its parent', async () => {
    const store = await open();
    const added = await store.traces.add([
      trace(['a'], { id: 'top', file: '"parent":"x' }),
      trace(['b'], { parent: 'top' }),
    ]);
    for (const { id } of added)
      await store.lessons.expose(id, [{ lesson: 'one', version: 1, shown: true, probability: 0.5 }]);
    expect(await store.traces.countRuns()).toEqual({ passed: 0, failed: 0, unknown: 1 });
    expect(await store.upkeep.agents()).toMatchObject([{ trajectories: 1, subAgents: 1 }]);
    expect(await store.lessons.reach()).toMatchObject([{ shown: 1, unjudged: 1, subAgents: 1 }]);
    expect(await collect(store.proofs.draws())).toMatchObject([{ trajectory: added[0].id }]);
  });

  test('keeps spans until they are built, and old', async () => {
    const { spans } = await open();
    await spans.add([{ trace: 't', id: 's', conversation: 'c', isRoot: true, value: { n: 1 } }]);
    const [waiting] = await spans.waiting();
    expect(waiting.hasRoot).toBe(true);
    await spans.forget('9999');
    const taken = await spans.take(waiting.trace);
    expect(taken.values).toEqual([{ n: 1 }]);
    await taken.done();
    await spans.forget('9999');
    expect([await spans.waiting(), (await spans.take(waiting.trace)).values]).toEqual([[], []]);
  });
}
