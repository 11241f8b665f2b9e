import { expect, test } from 'vitest';
import { usedTools } from '../../../src/browse/tools.js';
import { tryCheck } from '../../../src/browse/try-check.js';
import { conditionsFor, joined } from '../../../web/checks/conditions.js';
import { scratchStore } from '../../support/scratch.js';
import { type Made, traceOf } from '../learn/runs.js';

test('each condition that the editor offers compiles, judges every call, and can be joined to another', async () => {
  const store = await scratchStore();
  const made: Made[] = [
    ["it's\\odd", {}],
    ['refund', { order: 'A-1', amount: 500, 'two words': 'x', in: 'y' }, 'Error: no such order'],
    ['Bash', { command: 'ls' }],
  ];
  await store.traces.add([traceOf({ request: 'Refund it.', made })]);
  const tools = await usedTools(store);
  expect(tools.map(({ name }) => name)).toEqual(made.map(([name]) => name));
  for (const tool of ['', ...tools.map(({ name }) => name)])
    for (const { stopWhen } of conditionsFor(tool, tools))
      for (const whole of [stopWhen, joined('true || false // mine', stopWhen)])
        expect(await tryCheck(store, { tool: tool || undefined, stopWhen: whole }, {}), whole).toMatchObject({
          calls: 1,
          unjudgedCalls: 0,
        });
});

test('a condition that is added binds all that was typed', async () => {
  const store = await scratchStore();
  await store.traces.add([traceOf({ request: 'Hello.', made: [] })]);
  expect(await tryCheck(store, { stopWhen: joined('true || true', 'false') }, {})).toMatchObject({
    failedRuns: 0,
  });
});
