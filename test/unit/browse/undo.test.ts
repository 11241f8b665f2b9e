import { expect, it } from 'vitest';
import { judgeAgreement } from '../../../src/browse/judge-agreement.js';
import { addFault, giveVerdict, undoRunChange } from '../../../src/browse/run-changes.js';
import { showRun } from '../../../src/browse/show-run.js';
import { changeTypes, undoing } from '../../../src/browse/type-changes.js';
import { numbered } from '../../../src/core/trial.js';
import { add, merge, rename } from '../../../src/learn/taxonomy/edits.js';
import { collect, scratchStore } from '../../support/scratch.js';

async function stocked() {
  const store = await scratchStore();
  const steps = numbered(['a', 'b', 'c'].map((text) => ({ role: 'assistant', text })));
  const [{ id }] = await store.traces.add([
    { source: { format: 'test' }, trajectory: { task: { input: 'Go.' }, steps, output: 'c' } },
  ]);
  await store.taxonomy.saveTypes(['x', 'y', 'z'].map((name) => ({ id: name, name, definition: name })));
  return { store, id };
}

it('undoes any three verdicts and labels, one by one, to just what there was', async () => {
  const { store, id } = await stocked();
  const faults = [{ step: 1, type: 'x', reason: 'Found.' }];
  await store.taxonomy.saveDiagnoses([{ trajectory: id, author: 'model', faults }]);
  const moves = [
    () => giveVerdict(store, id, true),
    () => giveVerdict(store, id, false),
    () => addFault(store, id, { step: 1, drops: faults }),
    () => addFault(store, id, { step: 2, type: 'y', note: 'Mine.', drops: [] }),
  ];
  const state = async () => [await showRun(store, id), await store.traces.count()];
  async function explore(depth: number) {
    const before = await state();
    for (const move of depth > 0 ? moves : []) {
      const change = await move();
      await explore(depth - 1);
      await undoRunChange(store, id, change);
      expect(await state()).toEqual(before);
    }
  }
  await explore(3);
});

it('counts a withdrawn verdict nowhere, and undoes nothing that has been overruled', async () => {
  const { store, id } = await stocked();
  await store.traces.judge(id, 'check', { passed: true, judge: 'model', provisional: true });
  await store.lessons.expose(id, [{ lesson: 'l', version: 1, shown: true, probability: 0.5 }]);
  const first = await giveVerdict(store, id, false);
  const second = await giveVerdict(store, id, true);
  await expect(undoRunChange(store, id, first)).rejects.toThrow('changed in the meantime');
  expect(await collect(store.proofs.draws())).toMatchObject([{ passed: true }]);
  for (const change of [second, first]) await undoRunChange(store, id, change);
  expect(await judgeAgreement(store)).toEqual([]);
  expect(await collect(store.proofs.draws())).toMatchObject([{ passed: null }]);
});

it('edits no type but the one that was seen, and undoes nothing over a later edit or a taken name', async () => {
  const { store } = await stocked();
  const merged = await changeTypes(store, [{ id: 'x' }, { id: 'y' }], merge(['y', 'x']));
  await expect(changeTypes(store, [{ id: 'z' }, { id: 'x' }], merge(['x', 'z']))).rejects.toThrow(
    '“x” has meanwhile been merged into “y”',
  );
  const renamed = await changeTypes(store, [{ id: 'z', name: 'z' }], rename('z', { name: 'w' }));
  await store.taxonomy.revise(rename('z', { name: 'v' }));
  await expect(store.taxonomy.revise(undoing(renamed))).rejects.toThrow('changed again since');
  await store.taxonomy.revise(add({ name: 'x', definition: 'Another.' }));
  await expect(store.taxonomy.revise(undoing(merged))).rejects.toThrow('Another type is now named “x”');
});
