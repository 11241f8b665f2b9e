import { expect, test } from 'vitest';
import { toScope } from '../../../../src/core/scope.js';
import { withCommonLines } from '../../../../src/lab/identity/reflect/common-lines.js';
import { scratchStore } from '../../../support/scratch.js';
import { tracesIn } from '../../../support/traces.js';

test.each([
  ['- Ask Maria Gonzalez before a refund.', false],
  ['- Never charge card 4929123456781234.', false],
  ['- Ask before a refund.', true],
])('a line for an identity file: %s', async (line, isKept) => {
  const store = await scratchStore();
  const content = 'I am Maria Gonzalez. Refund card 4929123456781234.';
  const [added] = await store.traces.add(tracesIn({ messages: [{ role: 'user', content }], passed: false }));
  const propose = withCommonLines(async () => ({ file: 'AGENTS.md', line }), store);
  const trouble = { evidence: [{ trajectory: added?.id, step: 0 }] } as never;
  expect('line' in (await propose({ 'AGENTS.md': 'You refund orders.' }, trouble, toScope()))).toBe(isKept);
});
