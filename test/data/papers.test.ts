import { readFileSync, symlinkSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, it } from 'vitest';
import { readText } from '../../src/platform/files/text-file.js';
import { unrepeat } from '../support/cli.js';
import { scratch } from '../support/scratch.js';

const data = resolve('../shared/data');
const commands = readFileSync('docs/benchmarks.md', 'utf8').match(/(?<=^unrepeat )compare .*/gm) ?? [];

/** The validation split is not among the data, so some training queries stand in for it. */
async function travelFolder() {
  const lines = (await readText(`${data}/travelplanner/train.jsonl.gz`)).split('\n');
  const folder = scratch({
    'train.jsonl': lines.slice(0, 20).join('\n'),
    'validation.jsonl': lines.slice(20).join('\n'),
  });
  symlinkSync(`${data}/travelplanner/database`, `${folder}/database`);
  return folder;
}

it.for(commands)('estimates %s', async (command) => {
  const folder = command.includes('DIR') ? await travelFolder() : data;
  const flags = ['--data', folder, '--model', 'anthropic:any', '--price', '3,15', '--dry-run', '--json'];
  const { json, stderr } = await unrepeat(scratch(), [...command.split(' '), ...flags]);
  expect(stderr).toMatch(/^Text from your runs would go to anthropic:any at \S+\n$/);
  const { outlooks, tasks, sized } = json.estimate;
  const costs: number[] = outlooks.map(({ cost }: { cost: number }) => cost);
  expect([sized, costs.length]).toEqual([true, 3]);
  expect(outlooks[0].calls).toBeGreaterThanOrEqual(tasks.test);
  expect(costs[0]).toBeGreaterThan(0);
  expect(costs[2]).toBeGreaterThanOrEqual((costs[0] ?? 0) * 0.999);
});
