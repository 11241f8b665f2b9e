import { expect, it } from 'vitest';
import { toScope } from '../../../../src/core/scope.js';
import { macro } from '../../../../src/learn/model/macro.js';
import { traceOf } from '../runs.js';
import { hotel, lesson, reviewer } from './reviewer.js';

const cluster = {
  type: { id: 't', name: 'Free upgrade', definition: 'A gift.' },
  cases: [{ trace: { ...traceOf(hotel(1)), id: '1' }, fault: { step: 2 } }],
};
const written = (change) => macro(reviewer({ macro: { ...lesson, ...change } }), cluster, toScope());

it('keeps a whole call, and drops a text that stops inside one', async () => {
  const [whole, cut] = ['ask_manager({"floors":[1, 2]})', 'ask_manager({'];
  expect(await written({ example: whole, toolFix: whole })).toMatchObject({ example: whole, toolFix: whole });
  expect(await written({ example: cut, toolFix: cut })).toMatchObject({
    rule: lesson.rule,
    example: undefined,
    toolFix: undefined,
  });
  await expect(written({ rule: `First call ${cut}` })).rejects.toThrow('inside a bracket');
});
