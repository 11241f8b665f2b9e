import { expect, test } from 'vitest';
import { longRuns, shapes } from '../../../bench/long-runs.js';
import { ownLine } from '../../../src/traces/formats/own.js';
import { unrepeat } from '../../support/cli.js';
import { scratch } from '../../support/scratch.js';

test.each(['one tool', 'passed trials'])(
  'learn reads 10,000 steps in a heap of 192 MB: %s',
  async (shape) => {
    const folder = scratch({ 'runs.jsonl': longRuns(shapes[shape]!, 10_000).map(ownLine).join('') });
    const env = { NODE_OPTIONS: '--max-old-space-size=192' };
    const { status, json } = await unrepeat(folder, ['learn', 'runs.jsonl', '--json'], { env });
    expect(status).toBe(0);
    expect(json.types).toMatchObject([{ name: 'update_order with the wrong `amount`' }]);
  },
);
