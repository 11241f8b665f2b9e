import { expect, it, onTestFinished } from 'vitest';
import { ownMemory } from '../../../src/attach/memory/index.js';
import { catchUp } from '../../../src/browse/catch-up.js';
import { decisiveFaults } from '../../../src/browse/decisive-faults.js';
import { findings } from '../../../src/browse/findings.js';
import { overview } from '../../../src/browse/overview.js';
import { runList } from '../../../src/browse/trajectories.js';
import { explained } from '../../../src/browse/why-recalled.js';
import { diagnoseView } from '../../../src/cli/views/diagnose.js';
import { learn } from '../../../src/learn/index.js';
import { timeline } from '../../../src/prove/live/timeline.js';
import { importTraces } from '../../../src/traces/import.js';
import { scratchStore } from '../../support/scratch.js';
import { fails, log, runs, times } from '../learn/corrections/logs.js';
import { traceOf } from '../learn/runs.js';
import { overcharge } from '../learn/taxonomy/support.js';

it('counts no sub-agent as a run, in an import, in `learn`, in a rate or in a list', async () => {
  const store = await scratchStore();
  const [first, second, third] = [4, 5, 6].map((amount) => traceOf(overcharge(amount)));
  const called = { ...third, source: { ...third.source, parent: first.source.id } };
  const imported = await importTraces(store, [first, second, called]);
  const learned = await learn(store);
  await catchUp(store);
  const { totals, types } = await overview(store);
  const { runs } = await runList(store, { type: types[0].id });
  const { periods } = await timeline(store);
  const counts = [imported.trajectories, learned.trajectories, learned.tasks, learned.failures];
  expect([...counts, totals.failed, runs.length, periods[0].runs]).toEqual(times(7, () => 2));
  for (const type of [learned.types[0], types[0]]) expect(type).toMatchObject({ count: 2, subAgents: 1 });
  expect(learned.types[0].seen).toMatchObject({ failed: 2, subAgents: 1 });
  expect(diagnoseView(await decisiveFaults(store), { width: 200 })).toContain(
    '2 failed runs: 2 traced to a step, 2 with a type. Also listed: 1 sub-agent.',
  );
});

it("shows a stumble's error under its own call, among calls that were made together", async () => {
  const store = await scratchStore();
  const [attempt, error] = fails('python a.py', 'bash: python: command not found');
  const read = { id: 'r', name: 'Read', arguments: { file_path: 'a.py' } };
  const together = [
    { ...attempt, calls: [read, ...attempt.calls] },
    { role: 'tool', text: 'print(1)', result: { callId: 'r', name: 'Read' } },
    error,
  ];
  await store.traces.add(times(3, (at) => log(at + 1, together, runs('python3 a.py'))));
  expect((await findings(store)).stumbles[0].example).toMatchObject({
    calls: ['Bash({"command":"python a.py"})'],
    answer: 'bash: python: command not found',
  });
});

it.each([
  ['one batch over three hours', (at) => `2026-01-01T0${at % 4}:${10 + at}:00Z`, false],
  ['one batch and a stray run', (at) => `2026-01-0${at > 0 ? 1 : 9}T00:00:00Z`, false],
  ['two batches a week apart', (at) => `2026-01-0${at % 2 ? 1 : 8}T00:00:00Z`, true],
])('shows a trend only where there is one: %s', async (_, timeOf, hasTrend) => {
  const store = await scratchStore();
  const logs = times(24, (at) => log(at + 1));
  for (const [at, { trajectory }] of logs.entries())
    trajectory.steps[0].at = new Date(timeOf(at)).toISOString();
  await store.traces.add(logs);
  await catchUp(store);
  expect(await overview(store)).toMatchObject({ hasTrend });
});

it('says why each lesson is given or left out, and records nothing', async () => {
  const memory = ownMemory({ store: ':memory:', mode: 'shadow', holdout: 0.9, maxTokens: 150 });
  onTestFinished(() => memory.close());
  const store = await memory.store();
  const cues = ['refund'];
  const lessons = {
    always: [{ rule: 'Be brief.', always: true }, 'given with every request'],
    cued: [{ rule: 'Send whole cents to the ledger.', cues }, 'has its cue “refund”'],
    worded: [{ rule: 'A saddle has a warranty.' }, 'shares “saddle” with the request'],
    twin: [{ rule: 'Be brief!', cues }, 'says the same as “Be brief.”'],
    long: [{ rule: 'Think it over again. '.repeat(60), cues }, 'does not fit in the 150 tokens'],
    large: [{ rule: 'Ask first.', cues, condition: { moreThan: 500, unit: '$' } }, 'more than $500'],
    draft: [{ rule: 'Apologise.', cues, status: 'candidate' }, 'nobody has approved it'],
    check: [{ rule: 'Look first.', cues, check: { tool: 'pay', stopWhen: 'true' } }, 'stops a call of `pay`'],
    other: [{ rule: 'Offer a voucher.', cues: ['cancel'] }, 'none of its cues, such as “cancel”'],
    far: [{ rule: 'Helmets expire.' }, 'shares no word'],
  } as const;
  for (const [id, [draft]] of Object.entries(lessons))
    await store.lessons.add(id, { evidence: [], author: 'person', status: 'active', ...draft });

  const { advice, given, leftOut } = await explained(
    await memory.preview('Refund $93 for my saddle.', false),
  );
  expect(given.map(({ id }) => id).sort()).toEqual(['always', 'cued', 'worded']);
  expect(advice.split('\n- ').slice(1)).toEqual(given.map(({ text }) => text));
  const reasons = Object.fromEntries([...given, ...leftOut].map(({ id, why }) => [id, why]));
  for (const [id, [, why]] of Object.entries(lessons)) expect(reasons[id], id).toContain(why);
  expect(await (await memory.store()).lessons.reach()).toEqual([]);
});
