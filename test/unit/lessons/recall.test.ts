import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../../src/core/random.js';
import { toScope } from '../../../src/core/scope.js';
import { embedLessons } from '../../../src/lessons/recall/embed-lessons.js';
import { recallLessons } from '../../../src/lessons/recall/index.js';
import { estimateTokens } from '../../../src/platform/models/fit.js';
import { VectorIndex } from '../../../src/platform/store/sqlite/vector-index.js';
import { scratchStore } from '../../support/scratch.js';

async function storeWith(...drafts) {
  const store = await scratchStore();
  for (const [at, draft] of drafts.entries())
    await store.lessons.add(`l${at}`, { evidence: [], author: 'person', status: 'active', ...draft });
  return store;
}
const recalled = async (store, input, options) =>
  (await recallLessons(store, input, options)).lessons.map(({ id }) => id);

describe('recall', () => {
  it('shows a lesson with cues only to tasks that hold one', async () => {
    const store = await storeWith({ rule: 'Do not ship fireworks.', cues: ['fireworks', 'sparkler'] });
    expect(await recalled(store, 'Ship a kettle.')).toEqual([]);
    expect(await recalled(store, 'Post some SPARKLERS.')).toEqual(['l0']);
  });

  it('needs every word of a cue that is a phrase', async () => {
    const store = await storeWith({ rule: 'Check the fare.', cues: ['change of seat'] });
    expect(await recalled(store, 'Change my meal.')).toEqual([]);
    expect(await recalled(store, 'Change my seat.')).toEqual(['l0']);
  });

  it('leaves out a lesson whose words are all about the tool of another', async () => {
    const store = await storeWith(
      { rule: 'Add the prefix.', tools: ['mail_invoice'], cues: ['send', 'invoice'] },
      { rule: 'Add the country code.', tools: ['text'], cues: ['send', 'reminder'] },
      { rule: 'Attach the terms.', tools: ['mail_invoice'], cues: ['invoice'] },
    );
    expect((await recalled(store, 'Send the invoice.')).sort()).toEqual(['l0', 'l2']);
    expect(await recalled(store, 'Send the invoice and a reminder.')).toHaveLength(3);
  });

  it('matches a lesson without cues by its text, but not by common words', async () => {
    const store = await storeWith({ rule: 'You should give the refund in cents.' });
    expect(await recalled(store, 'Refund $5.')).toEqual(['l0']);
    expect(await recallLessons(store, 'Should you tell me the time?')).toEqual({ lessons: [], advice: '' });
  });

  it('stays under the cap, and passes over a lesson that is too long for it', async () => {
    const short = Array.from({ length: 200 }, (_, at) => ({ rule: `Refund rule ${at} holds.` }));
    const store = await storeWith({ rule: 'Refund '.repeat(300) }, ...short);
    const { advice, lessons } = await recallLessons(store, 'refund', { maxTokens: 100 });
    expect(estimateTokens(advice)).toBeLessThanOrEqual(100);
    expect(lessons.length).toBeGreaterThan(3);
    expect(lessons.map(({ id }) => id)).not.toContain('l0');
  });

  it("lets no model's candidate crowd out another lesson", async () => {
    const guess = { rule: 'Refund, refund, refund whatever is asked.', author: 'model', status: 'candidate' };
    const store = await storeWith(guess, { rule: 'A refund is given in cents, and not in dollars.' });
    expect(await recalled(store, 'refund', { statuses: ['candidate', 'active'], maxTokens: 40 })).toEqual([
      'l1',
    ]);
  });

  it('gives candidates only when asked', async () => {
    const store = await storeWith({ rule: 'Refund in cents.', status: 'candidate' });
    expect(await recalled(store, 'refund')).toEqual([]);
    expect(await recalled(store, 'refund', { statuses: ['candidate'] })).toEqual(['l0']);
  });
});

describe('recall among like lessons', () => {
  it('gives one of two that say the same, and both where a number or a negation differs', async () => {
    const rules = [
      'Refund at most 200 in cents.',
      'Please refund at most 200, in cents!',
      'Refund at most 300 in cents.',
      'Never refund at most 200 in cents.',
    ];
    expect(await recalled(await storeWith(...rules.map((rule) => ({ rule }))), 'refund')).toHaveLength(3);
  });

  it("finds a rare word among thousands that share a common one, and no other agent's", async () => {
    const store = await storeWith(
      ...Array.from({ length: 1100 }, (_, at) => ({ rule: `Order ${at === 700 ? 'kettle' : at}.` })),
    );
    const other = store.forAgent('other');
    await other.lessons.add('theirs', {
      rule: 'Order first.',
      evidence: [],
      author: 'person',
      status: 'active',
    });
    expect((await recalled(store, 'Order a kettle'))[0]).toBe('l700');
    expect((await recalled(store, 'Order')).length).toBeGreaterThan(0);
    expect(await recalled(other, 'Order a kettle')).toEqual(['theirs']);
  });

  it('adds reflections on like tasks only when asked', async () => {
    const store = await storeWith();
    await store.reflections.add({ input: 'Refund order 7 in full' }, { text: 'Use cents.' });
    await store.reflections.add({ input: 'Ship the order by post to Oslo' }, { text: 'Use a box.' });
    expect((await recallLessons(store, 'Refund order 9 in full')).advice).toBe('');
    expect((await recallLessons(store, 'Refund order 9 in full', { reflections: 2 })).advice).toMatch(
      /^Notes.*:\n- Use cents\.$/,
    );
  });
});

describe('recall by meaning', () => {
  const topics = [/refund|money/i, /ship|post/i, /./];
  const vectorOf = (text) =>
    Float32Array.from(topics, (topic) => Number(topic === topics.find((one) => one.test(text))));
  const embedder = { name: 'topics', embed: async (texts) => texts.map(vectorOf) };
  const meant = (store, input) =>
    recalled(store, input, { meaning: { embedder: 'topics', vector: vectorOf(input) } });

  it('finds what shares no word, puts first what both ways find, and follows edits', async () => {
    const store = await storeWith(
      { rule: 'Refund in cents.' },
      { rule: 'Money goes by card.' },
      { rule: 'Ship on Mondays.' },
    );
    await embedLessons(store, embedder, toScope());
    expect([await meant(store, 'My money back'), await meant(store, 'Hello')]).toEqual([['l1', 'l0'], []]);
    const [first, second] = await store.lessons.list();
    await store.lessons.edit(first!, { rule: 'Post it early.' });
    await store.lessons.edit(second!, { status: 'retired' });
    await embedLessons(store, embedder, toScope());
    expect([await meant(store, 'My money back'), await meant(store, 'Ship it')]).toEqual([[], ['l2', 'l0']]);
  });

  it('finds the vector that a query lies beside, among more than its shortlist', () => {
    const random = seededRandom(1);
    const unit = (values: number[]) => Float32Array.from(values, (value) => value / Math.hypot(...values));
    const vectors = Array.from({ length: 5000 }, () => unit(Array.from({ length: 70 }, random)));
    const index = new VectorIndex();
    for (const [at, vector] of vectors.entries()) index.put(`${at}`, vector);
    for (const at of [0, 1000, 1001, 4999])
      expect(index.near(unit([...vectors[at]!].map((value) => value + random() / 50)), 0)[0]).toBe(`${at}`);
    expect(() => index.near(new Float32Array(3), 0)).toThrow('of length 3');
  });
});
