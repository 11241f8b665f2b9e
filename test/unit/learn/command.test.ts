import { expect, it } from 'vitest';
import { ownLine } from '../../../src/traces/formats/own.js';
import { unrepeat } from '../../support/cli.js';
import { scratch } from '../../support/scratch.js';
import { traceOf } from './runs.js';

const lines = [12, 47].map((fee) =>
  ownLine(
    traceOf({
      request: `Charge $${fee}`,
      made: [['charge', { cents: fee }]],
      right: [['charge', { cents: fee * 100 }]],
    }),
  ),
);

it('learns from a file, names what it could not read, and learns again from the store', async () => {
  const folder = scratch({ 'runs.jsonl': `${lines.join('')}{"cut":\n` });
  const first = await unrepeat(folder, ['learn', 'runs.jsonl', '--model', 'none']);
  expect(first.status).toBe(0);
  expect(first.stdout).toMatch(/1 record could not be read\n +runs.jsonl:3/);
  expect(first.stdout).toContain('`cents` is the $ amount times 100.');

  expect((await unrepeat(folder, ['learn', '--json'])).json).toMatchObject({
    failures: 2,
    diagnosed: 2,
    modelCalls: 0,
    types: [{ id: expect.any(String), name: 'charge with the wrong `cents`', count: 2 }],
    lessons: [
      {
        id: expect.any(String),
        type: expect.any(String),
        change: 'none',
        evidence: [{ step: 2 }, { step: 2 }],
      },
    ],
  });
});

it('fails when there is nothing to learn from', async () => {
  const result = await unrepeat(scratch({ 'notes.json': '{"a": 1}' }), ['learn', 'notes.json']);
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining('no known format') });
});
