import { expect, test } from 'vitest';
import { scriptedModel } from '../../../src/platform/models/scripted.js';
import { prove } from '../../../src/prove/index.js';
import { scratchStore } from '../../support/scratch.js';
import { add, invoiceRun, obedient } from './support.js';

test('a replay gives a tool that is known only by name the arguments that it was called with', async () => {
  const store = await scratchStore();
  const parameters = { type: 'object', properties: { id: { type: 'number' } } };
  const tools = [
    { name: 'send_invoice', description: 'Sends it.', parameters: {} },
    { name: 'find_invoice', description: '', parameters },
  ];
  await store.traces.add(Array.from({ length: 12 }, (_, at) => invoiceRun(at, false, { tools })));
  await add(store, 'right', 'Invoices start with INV-.');
  const model = scriptedModel(obedient);
  await prove(store, { model });
  expect(model.requests[0]?.tools).toEqual([
    {
      ...tools[0],
      parameters: { type: 'object', properties: { invoice: { type: 'string' } }, required: ['invoice'] },
    },
    tools[1],
  ]);
});
