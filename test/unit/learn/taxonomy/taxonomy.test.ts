import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { UsageError } from '../../../../src/core/errors.js';
import type { Store } from '../../../../src/core/store.js';
import type { FailureType } from '../../../../src/core/taxonomy.js';
import { learn } from '../../../../src/learn/index.js';
import { add, merge, pin, refresh, rename, split } from '../../../../src/learn/taxonomy/edits.js';
import { currentTypes, proposeTypes, Taxonomy } from '../../../../src/learn/taxonomy/index.js';
import { editTaxonomy, exportTaxonomy, taxonomyHistory } from '../../../../src/learn/taxonomy/list.js';
import { importing, readTypes } from '../../../../src/learn/taxonomy/own-file.js';
import { scratch, scratchStore } from '../../../support/scratch.js';
import { seedTaxonomy, startingTypes } from '../../../support/starting-types.js';
import { learnFrom, traceOf } from '../runs.js';
import { countsIn, overcharge, refund } from './support.js';

const typesIn = (name: string, text: string) => readTypes(join(scratch({ [name]: text }), name));
const importText = async (store: Store, name: string, text: string) =>
  editTaxonomy(store, importing(await typesIn(name, text)));
const proposed = async (store: Store, name: string, definition = '') =>
  (await proposeTypes(store, [{ name, definition }]))[0]!;

describe('proposals', () => {
  it('get the same id in any store, and a near-duplicate gets the type that is there', async () => {
    const [store, other] = [await scratchStore(), await scratchStore()];
    await seedTaxonomy(store);
    const type = await proposed(store, 'Skipped identity check');
    expect(type).toMatchObject({ author: 'model', id: (await proposed(other, 'skipped_identity_check')).id });
    expect(await proposed(store, 'Skipping the identity checks')).toEqual(type);
    expect((await proposed(store, 'Incorrect tool arguments error')).id).toBe('invalid-tool-parameter');
    expect(await currentTypes(store)).toHaveLength(9);
  });

  it.each([
    ['Wrong date', 'Wrong price'],
    ['Refund confirmed', 'Refund not confirmed'],
    ['Breaks rule 1', 'Breaks rule 2'],
    ['日付の誤り', '金額の誤り'],
  ])('keep "%s" apart from "%s"', async (...names) => {
    const types = await proposeTypes(
      await scratchStore(),
      names.map((name) => ({ name, definition: '' })),
    );
    expect(types.map(({ name }) => name)).toEqual(names);
  });

  it('never bring back what a person renamed or merged', async () => {
    const store = await scratchStore();
    await seedTaxonomy(store);
    await proposed(store, 'Rude reply');
    await editTaxonomy(store, rename('rude', { name: 'Wrong tone' }));
    await editTaxonomy(store, merge(['policy-violation', 'budget']));
    await seedTaxonomy(store);
    expect((await proposed(store, 'Rude reply', 'New words')).name).toBe('Wrong tone');
    expect((await proposed(store, 'Budget breach')).id).toBe('policy-violation');
    expect(await currentTypes(store)).toHaveLength(8);
  });
});

describe("a person's edits", () => {
  it('survive learn, and hold for runs that arrive later', async () => {
    const { store } = await learnFrom([
      overcharge(12),
      refund('Refund my gift card'),
      refund('Refund my shoes'),
    ]);
    await editTaxonomy(store, rename('refund', { name: 'Too generous' }));
    await editTaxonomy(store, split('too generous', { name: 'Gift cards', phrases: ['Gift-Card'] }));
    await editTaxonomy(store, merge(['too generous', 'charge'], { name: 'Money' }));
    await editTaxonomy(store, add({ name: 'Wrong tone', definition: '' }));
    await editTaxonomy(store, pin(['wrong tone'], true));
    await store.traces.add([refund('That GIFT CARD, please'), overcharge(47)].map(traceOf));

    const { types, lessons } = await learn(store);
    expect(types.map(({ name, count }) => [name, count])).toEqual([
      ['Money', 3],
      ['Gift cards', 2],
      ['Wrong tone', 0],
    ]);
    expect(lessons.find(({ text }) => text.includes('times 100'))).toMatchObject({ type: types[0]!.id });
    const actions = (await taxonomyHistory(store)).map(({ action }) => action);
    expect(actions).toEqual(['learn', 'rename', 'split', 'merge', 'add', 'pin']);
  });

  it('are refused where they cannot be meant, and then make no version', async () => {
    const store = await scratchStore();
    await seedTaxonomy(store);
    for (const edit of [
      merge(['policy', 'policy-violation']),
      rename('policy', { name: 'budget BREACH' }),
      rename('policy', { name: ' ' }),
      split('policy', { name: 'Part', phrases: ['…'] }),
      pin(['nothing'], true),
    ])
      await expect(editTaxonomy(store, edit)).rejects.toThrow(UsageError);
    expect(await editTaxonomy(store, pin(['policy'], false))).toBeUndefined();
    expect(await store.taxonomy.history()).toHaveLength(1);
  });

  it('leave every fault under a current type, in any order of merges and splits', () => {
    const step = fc.tuple(fc.boolean(), fc.nat(), fc.nat(), fc.constantFrom('red', 'blue'));
    fc.assert(
      fc.property(fc.array(step, { maxLength: 15 }), (steps) => {
        let types: readonly FailureType[] = startingTypes;
        for (const [at, [merging, a, b, phrase]] of steps.entries()) {
          const { current } = new Taxonomy(types);
          const ids = [a, b].map((place) => current[place % current.length]!.id);
          const edit =
            merging && ids[0] !== ids[1]
              ? merge(ids)
              : split(ids[0]!, { name: `Part ${at}`, phrases: [phrase] });
          types = [...new Map([...types, ...edit(types).types].map((type) => [type.id, type])).values()];
        }
        const taxonomy = new Taxonomy(types);
        const faults = types.flatMap(({ id }) =>
          ['red', 'red, blue', 'green'].map((reason) => ({ step: 0, type: id, reason })),
        );
        const current = new Set<unknown>(taxonomy.current.map(({ id }) => id));
        expect(taxonomy.resolve(faults).filter(({ type }) => !current.has(type))).toEqual([]);
      }),
      { numRuns: 40 },
    );
  });

  it("refresh folds a model's type into a person's, unless it is pinned", async () => {
    const store = await scratchStore();
    await proposed(store, 'Skipped identity check');
    await proposed(store, 'Rude replies');
    await importText(store, 'ours.txt', 'Skips identity checks\nSkipping an identity check\nReplied rude');
    await editTaxonomy(store, pin(['rude'], true));
    const change = await editTaxonomy(store, refresh);
    expect(change!.types).toMatchObject([
      { name: 'Skipped identity check', mergedInto: expect.stringMatching(/^skipping-/) },
    ]);
  });
});

describe("the user's file", () => {
  const expected = [
    { name: 'Wrong tone', definition: 'Curt, or rude.' },
    { name: 'Over-refund', definition: 'Pays too much.' },
  ];

  it.each([
    ['a.json', JSON.stringify(expected)],
    ['a.json', JSON.stringify({ Types: expected }, null, 2)],
    ['a.json', '{"Wrong tone": "Curt, or rude.", "Over-refund": "Pays too much."}'],
    ['a.jsonl', expected.map((type) => JSON.stringify(type)).join('\r\n')],
    [
      'a.csv',
      '\ufeffOur types\r\n\r\nFailure Type;Description\r\nWrong tone;Curt, or rude.\r\n;\r\nOver-refund;Pays too much.\r\n',
    ],
    ['a.jsonl', `\`\`\`json\n// ours\n${expected.map((type) => JSON.stringify(type)).join('\n')}\n\`\`\``],
    ['a.txt', '\x1b[1m1) Wrong tone:\u00a0Curt, or rude.\x1b[0m\n2) Over-refund: Pays too much.'],
    ['a.txt', 'Wrong tone: Curt, or rude.\n\nOver-refund - Pays too much.\n'],
    ['a.txt', '1.1 Wrong tone:\nCurt, or rude.\n\n1. An aside.\n\n1.2 Over-refund:\nPays too much.'],
    [
      'a.md',
      '# Types\n\nOurs.\n\n- **Wrong tone:** Curt,\n  or rude.\n- **Over-refund** — Pays too much.\n\nThat is all.',
    ],
    ['a.md', '# Types\n\n## Wrong tone\n\nCurt, or rude.\n\n## Over-refund\nPays too much.'],
    [
      'a.md',
      '# Types\n\n| Name | Meaning |\n|---|---|\n| **Wrong tone** | Curt, or rude. |\n| Over-refund | Pays too much. |',
    ],
  ])('may be %s: %j', async (name, text) => {
    const store = await scratchStore();
    await importText(store, name, text);
    await seedTaxonomy(store);
    expect((await currentTypes(store)).toReversed()).toMatchObject(expected);
    expect(await importText(store, name, text)).toBeUndefined();
  });

  it.each([
    ['a.jsonl', 'Our types\n{"name": "One"}', /does not begin as JSON/],
    ['a.txt', '\n\n', /is empty/],
    ['a.csv', 'name,definition\nOne,x\n,y', /line 3: "name" is missing/],
    ['a.csv', 'name,blame\nOne,weather', /line 2: "blame" is wrong/],
    [
      'a.json',
      '[{"name": "One"}, {"name": "Two", "mergedInto": "three"}]',
      /item 2: .*a type that does not exist/,
    ],
    [
      'a.json',
      '[{"id": "a", "name": "A", "mergedInto": "b"}, {"id": "b", "name": "B", "mergedInto": "a"}]',
      /a type that does not exist/,
    ],
  ])('is refused whole when it is bad: %s %j', async (name, text, message) => {
    const store = await scratchStore();
    await expect(importText(store, name, text)).rejects.toThrow(message);
    expect(await store.taxonomy.types()).toEqual([]);
  });

  it('leaves a later rename alone when it is imported again', async () => {
    const store = await scratchStore();
    await importText(store, 'a.txt', 'Rude reply');
    await editTaxonomy(store, rename('rude', { name: 'Wrong tone' }));
    await importText(store, 'a.txt', 'Rude reply: Curt.');
    expect(await currentTypes(store)).toMatchObject([{ name: 'Wrong tone', definition: 'Curt.' }]);
  });

  it('carries edits to another store, and an older export undoes a merge', async () => {
    const runs = [overcharge(12), refund('Refund my gift card'), refund('Refund my shoes')];
    const { store } = await learnFrom(runs);
    await editTaxonomy(store, split('refund', { name: 'Gift cards', phrases: ['gift'] }));
    const before = await countsIn(store);
    await editTaxonomy(store, merge(['refund', 'charge'], { name: 'Money' }));

    const other = await scratchStore();
    await importText(other, 'all.json', JSON.stringify(await exportTaxonomy(store)));
    await other.traces.add(runs.map(traceOf));
    await learn(other);
    expect(await countsIn(other)).toEqual({ Money: 2, 'Gift cards': 1 });

    await importText(store, 'old.json', JSON.stringify(await exportTaxonomy(store, 2)));
    expect(await countsIn(store)).toEqual(before);
  });
});
