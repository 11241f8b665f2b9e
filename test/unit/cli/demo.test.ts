import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { learnFromReplies, recordedReplies } from '../../../src/cli/demo/recorded.js';
import { toScope } from '../../../src/core/scope.js';
import { replayedModel } from '../../../src/platform/models/batch/replay.js';
import { servedModel, unrepeat } from '../../support/cli.js';
import { scratch, scratchStore } from '../../support/scratch.js';

test('the recorded replies answer all that learn asks, and none is left over', async () => {
  const model = await recordedReplies();
  const report = await learnFromReplies(await scratchStore(), model, toScope());
  expect([...model.unused], 'Record them again, as examples/support/README.md says').toEqual([]);
  expect(report).toMatchObject({ trajectories: 48, comparedWithReference: 0, unread: 0, modelCalls: 13 });
});

test("zod is pinned, since a reply's id is a hash that includes the schema as zod writes it", () => {
  const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect(dependencies.zod).toBe(JSON.parse(readFileSync('node_modules/zod/package.json', 'utf8')).version);
});

test.each([1, 4])('without the replies of round %i, the demo says to record them again', async (round) => {
  const kept = readdirSync('examples/support/replies').filter((name) => name !== `replies-${round}.jsonl`);
  const folder = scratch(
    Object.fromEntries(kept.map((name) => [name, readFileSync(join('examples/support/replies', name))])),
  );
  const learning = learnFromReplies(await scratchStore(), await replayedModel('old', folder), toScope());
  await expect(learning).rejects.toThrow(/no longer fit.*examples\/support\/README\.md/);
  expect(readdirSync(folder)).toEqual(kept);
});

test('the demo gives its findings and its report, then tries new tasks both ways and shows a retry', async () => {
  const folder = scratch();
  const model = await servedModel(() => 'I would rather not do that.');
  const { status, stdout } = await unrepeat(folder, ['demo', ...model.flags]);
  expect(status).toBe(0);
  const [recorded, live] = stdout.split('━━ 2.');
  expect(recorded).toMatch(
    /made-up[\s\S]*recorded\s+replies[\s\S]*> Step 5: "status":"shipped"[\s\S]*18 runs +get_order[\s\S]*Stops update_address[\s\S]*7 of 20[\s\S]*demo\.html/,
  );
  expect(live).toMatch(/Lesson \w+:[\s\S]*Without +With +Task[\s\S]* 1 [\s\S]*reflection [\s\S]* 2 /);
  const taught = model.requests.map(({ messages }) => messages.at(-1).content.includes('Lessons from'));
  expect([taught.slice(0, 4).includes(true), taught.slice(4, 8).includes(true)]).toEqual([false, true]);
  expect(stdout).toMatch(/file:\S+\/\.unrepeat\/demo\.html\n*$/);
  expect(readdirSync(folder, { recursive: true }).sort()).toEqual([
    '.unrepeat',
    '.unrepeat/.gitignore',
    '.unrepeat/demo.html',
  ]);
});
