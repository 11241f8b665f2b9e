import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { seededRandom, shuffled } from '../../../src/core/random.js';
import { toScope } from '../../../src/core/scope.js';
import { diverse, groups, nearest, similarity, vectorsOf } from '../../../src/learn/clustering/index.js';

const runs = { seed: 6, numRuns: 25 };
const words = (...texts: string[]) => vectorsOf(texts, toScope());
const alike = async (a: string, b: string) =>
  similarity(...((await words(a, b)) as [Float32Array, Float32Array]));
const unit = (values: number[]) => Float32Array.from(values, (value) => value / Math.hypot(...values));
const rising = (indices: number[]) => indices.toSorted((a, b) => a - b);

/** Kind `k` lies about axis `k`. `shared` pulls every kind one way, as some embedders do. */
function planted(sizes: number[], seed: number, { noise = 0.15, shared = 0 } = {}) {
  const random = seededRandom(seed);
  const kinds = shuffled(
    random,
    sizes.flatMap((size, kind) => Array<number>(size).fill(kind)),
  );
  const about = (kind: number) =>
    unit(
      Array.from(
        { length: 33 },
        (_, at) => (at === 32 ? shared : Number(at === kind)) + noise * (random() - 0.5),
      ),
    );
  return { kinds, vectors: kinds.map(about) };
}

const anyVectors = fc
  .array(fc.array(fc.integer({ min: -2, max: 2 }), { minLength: 2, maxLength: 2 }), {
    maxLength: 40,
    size: 'max',
  })
  .map((rows) => rows.map((row) => unit([...row, 1])));
const kindSizes = fc.array(fc.integer({ min: 1, max: 150 }), { minLength: 2, maxLength: 12 });

describe('vectors from words', () => {
  test('have length 1, and depend on their own text alone', () =>
    fc.assert(
      fc.asyncProperty(fc.array(fc.string({ unit: 'binary' }), { minLength: 1 }), async (texts) => {
        const vectors = await words(...texts);
        for (const vector of vectors) expect(similarity(vector, vector)).toBeCloseTo(1, 5);
        expect((await words(texts.at(-1)!))[0]).toEqual(vectors.at(-1));
      }),
      runs,
    ));

  test.each([
    ['Order #W123 of mia.li@example.com costs 1,200.50', 'order #X9 of bo_chen_77 costs 3'],
    ['cancelReservation failed', 'cancelled_reservations fails'],
    ['订单123未找到', '订单9未找到'],
    ['', '42'],
  ])('%j is the same as %j', async (a, b) => expect(await alike(a, b)).toBeCloseTo(1, 5));

  test.each([
    ['The refund was over the limit', 'Refund over limit again', 'The date had a wrong format'],
    ['退款金额超过了限额', '退款超过限额', '日期格式不正确'],
    ['Возврат превышает лимит', 'возвраты превышают лимиты', 'Неверный формат даты'],
    ['वापसी सीमा से अधिक है', 'वापसी सीमा पार', 'तारीख का प्रारूप गलत'],
  ])('%j is like %j and unlike %j', async (text, like, unlike) => {
    expect(await alike(text, like)).toBeGreaterThan(0.4);
    expect(await alike(text, unlike)).toBeLessThan(0.25);
  });

  test('an embedder is asked once for each distinct text', async () => {
    const asked: unknown[] = [];
    const embed = async (texts: readonly string[]) => {
      asked.push(texts);
      return texts.map((text) => unit(text === 'a' ? [1, 0] : [0, 1]));
    };
    const vectors = await vectorsOf(['a', 'b', 'a'], toScope(), { name: 'two', embed });
    expect(asked).toEqual([['a', 'b']]);
    expect(vectors.map((vector) => vector[0])).toEqual([1, 0, 1]);
  });
});

describe('groups', () => {
  test('hold every index once, keep copies together, and ignore order', () =>
    fc.assert(
      fc.property(anyVectors, fc.integer({ min: 1, max: 8 }), (vectors, most) => {
        const found = groups(vectors, { most });
        expect(found.length).toBeLessThanOrEqual(most);
        expect(rising(found.flat())).toEqual([...vectors.keys()]);
        const contents = found.flatMap((group) => [...new Set(group.map((at) => String(vectors[at])))]);
        expect(new Set(contents).size).toBe(contents.length);
        const backwards = groups(vectors.toReversed(), { most });
        expect(new Set(backwards.map((group) => rising(group.map((at) => vectors.length - 1 - at))))).toEqual(
          new Set(found),
        );
      }),
      runs,
    ));

  test('are the kinds, however uneven, when more groups are allowed', () =>
    fc.assert(
      fc.property(kindSizes, fc.integer(), fc.constantFrom(0, 1.5), (sizes, seed, shared) => {
        const { kinds, vectors } = planted(sizes, seed, { shared });
        const found = groups(vectors, { most: 30 }).map((group) => [
          ...new Set(group.map((at) => kinds[at])),
        ]);
        expect(found.map(String).sort()).toEqual([...sizes.keys()].map(String).sort());
      }),
      { ...runs, numRuns: 8 },
    ));

  test('are the kinds when those are loose and their number is given', () => {
    const { kinds, vectors } = planted([300, 200, 100, 50], 1, { noise: 0.5 });
    const found = groups(vectors, { most: 4 });
    expect(found.map((group) => [...new Set(group.map((at) => kinds[at]))])).toEqual([[0], [1], [2], [3]]);
  });
});

describe('a diverse sample', () => {
  test('has no index twice, and continues where it left off', () =>
    fc.assert(
      fc.property(anyVectors, fc.nat(30), fc.nat(30), (vectors, first, more) => {
        const whole = diverse(vectors, first + more);
        expect(new Set(whole).size).toBe(Math.min(first + more, vectors.length));
        const start = diverse(vectors, first);
        expect([...start, ...diverse(vectors, more, start)]).toEqual(whole);
      }),
      runs,
    ));

  test('takes one of each kind, the commonest first, before an outlier', () => {
    const { kinds, vectors } = planted([400, 100, 20, 1], 3);
    expect(diverse(vectors, 3).map((at) => kinds[at])).toEqual([0, 1, 2]);
    expect(diverse(vectors, 2, [kinds.indexOf(0)]).map((at) => kinds[at])).toEqual([1, 2]);
  });

  test('starts at the centre, and takes copies last', () => {
    const vectors = [unit([1, 0]), unit([1, 1]), unit([1, 1]), unit([0, 1])];
    const [first, , , last] = diverse(vectors, 4);
    expect([first, last]).toEqual([1, 2]);
  });
});

test('the nearest vector is the first of the most similar', () => {
  const vectors = [unit([0, 1, 0]), unit([3, 4, 0]), unit([3, 4, 0])];
  expect(nearest(unit([1, 0, 0]), vectors)).toEqual({ at: 1, similarity: expect.closeTo(0.6) });
  expect(nearest(unit([1, 0, 0]), [])).toEqual({ at: -1, similarity: -Infinity });
});
