import { expect, test } from 'vitest';
import { z } from 'zod';
import { toScope } from '../../../../src/core/scope.js';
import { askFor, askOnce } from '../../../../src/platform/models/ask.js';
import { scriptedModel } from '../../../../src/platform/models/scripted.js';

const request = { messages: [{ role: 'user', text: 'Who is at fault?' }], maxTokens: 200 } as const;
const once = (schema, reply) => askOnce(scriptedModel([JSON.stringify(reply)]), schema, request, toScope());

test('one try gives the value or the problem, and asks no more', async () => {
  const schema = z.object({ step: z.number() });
  expect(await once(schema, { step: 2 })).toEqual({ value: { step: 2 } });
  expect(await once(schema, { step: 'two' })).toEqual({
    kind: 'malformed',
    problem: expect.stringContaining('step'),
  });
});

test('an enum value is taken in any letter case, wherever it lies', async () => {
  const who = z.enum(['agent', 'Cannot tell']);
  const schema = z.object({
    runs: z.array(z.object({ who: who.nullable(), note: z.string() })),
    fallback: who.catch('Cannot tell'),
    fix: z.discriminatedUnion('kind', [
      z.object({ kind: z.literal('lesson') }),
      z.object({ kind: z.literal('tool') }),
    ]),
  });
  const reply = { runs: [{ who: 'cannot Tell', note: 'AGENT' }], fallback: 'Agent', fix: { kind: 'TOOL' } };
  expect(await askFor(scriptedModel([JSON.stringify(reply)]), schema, request, toScope())).toEqual({
    runs: [{ who: 'Cannot tell', note: 'AGENT' }],
    fallback: 'agent',
    fix: { kind: 'tool' },
  });
});

test('values that differ only in case are not guessed between', async () => {
  const schema = z.object({ unit: z.enum(['mb', 'Mb']) });
  expect(await once(schema, { unit: 'Mb' })).toEqual({ value: { unit: 'Mb' } });
  expect(await once(schema, { unit: 'MB' })).toMatchObject({ kind: 'malformed' });
});
