import { describe, expect, it } from 'vitest';
import { learnView } from '../../../../src/cli/views/learn.js';
import { toScope } from '../../../../src/core/scope.js';
import { learn, learnWith } from '../../../../src/learn/index.js';
import { traceOf } from '../runs.js';
import { hotel, reviewer, storeOf } from './reviewer.js';

const approved = (number: number) =>
  hotel(number, {
    passed: true,
    made: [
      ['ask_manager', { booking: 7000 + number }],
      ['upgrade_room', { booking: 7000 + number }],
    ],
  });
const passes = [10, 11, 12].map(approved);
const runs = [hotel(0), hotel(1), hotel(2), ...passes];

const sound = {
  cause: 1,
  rule: 'Get a manager to approve the room upgrade first.',
  quote: 'Never upgrade a room without a manager.',
  tool: 'upgrade_room',
  stopWhen: "!calls.exists(c, c.name == 'ask_manager')",
};

async function checksFrom(replies, sketches = runs) {
  const waiting = [...replies];
  const model = reviewer({ checks: () => ({ checks: waiting.shift() ?? [] }) });
  const store = await storeOf(sketches);
  const report = await learn(store, { model });
  const checks = report.lessons.filter(({ check, author }) => check && author === 'model');
  return { model, store, report, checks };
}

describe('a check that a model proposes', () => {
  it('is written from real calls, and waits for approval under its cause', async () => {
    const { model, report, checks } = await checksFrom([[sound]]);
    expect(model.prompts('checks')).toEqual([expect.stringMatching(/ask_manager.*Cause 1, in 3 runs/s)]);
    expect(checks).toMatchObject([
      {
        status: 'candidate',
        type: report.types[0].id,
        check: { tool: 'upgrade_room', stopWhen: sound.stopWhen },
        quote: { line: sound.quote },
      },
    ]);
  });

  it("stays out of a run's final reflection", async () => {
    const { store } = await checksFrom([[{ ...sound, rule: 'Never upgrade a room alone.' }]]);
    const merged = (await store.taxonomy.diagnoses()).flatMap(({ merged }) => merged ?? []);
    expect(merged).toHaveLength(3);
    expect(merged.join()).not.toContain('Never upgrade a room alone.');
  });

  it('may read the prompt, and hold a pattern with counts and ranges', async () => {
    const stopWhen = `prompt.matches(r'Never\\b.{0,70}[0-1]?manager') && ${sound.stopWhen}`;
    const { checks } = await checksFrom([[{ ...sound, stopWhen }]]);
    expect(checks).toMatchObject([{ check: { stopWhen } }]);
  });

  it('enforces the prompt before anything has failed', async () => {
    const { report, checks } = await checksFrom([[{ ...sound, cause: null }]], passes);
    expect(checks).toMatchObject([{ type: 'breaks-the-prompt', evidence: [] }]);
    expect(learnView(report)).toContain(`More checks that passed their back-test\n   ${checks[0].id}`);
  });

  it('goes back with the passed runs that it stops, and is kept once mended', async () => {
    const { model, checks } = await checksFrom([[{ ...sound, stopWhen: 'args.booking > 0' }], [sound]]);
    expect(model.prompts('checks')[1]).toMatch(/It stops 3 of 3 calls in passed runs.*upgrade_room.*701\d/s);
    expect(checks.map(({ check }) => check.stopWhen)).toEqual([sound.stopWhen]);
  });

  it.each([
    ['It stops 3 of 3 calls', { stopWhen: 'args.booking > 0' }],
    ['is not valid', { stopWhen: 'args.booking >' }],
    ['could not judge 6 of 6', { stopWhen: 'args.floor > 3' }],
    ['a tool that the agent does not have', { tool: 'open_safe' }],
    ['not common to several users', { stopWhen: 'args.booking == 7001' }],
    ['not common to several users', { stopWhen: "messages.exists(m, m.contains('Morwenna')) && false" }],
    ['not common to several users', { rule: 'Never upgrade the room of Morwenna.' }],
  ])('is dropped after a second try: %s, %j', async (reason, change) => {
    const flawed = { ...sound, ...change };
    const { report, checks } = await checksFrom([[flawed], [flawed]]);
    expect(checks).toEqual([]);
    expect(report.dropped).toEqual([{ item: expect.any(String), reason: expect.stringContaining(reason) }]);
  });

  it('is asked for again only when the prompt or the causes change, and then replaces untouched ones', async () => {
    const other = { ...sound, stopWhen: 'size(calls) == 0' };
    const { store, checks } = await checksFrom([[sound, other]], passes);
    await store.lessons.edit(checks[1], { status: 'active' });
    const third = { ...sound, stopWhen: 'size(calls) < 1' };
    const model = reviewer({ checks: { checks: [third] } });
    await learn(store, { model });
    expect(model.prompts('checks')).toEqual([]);
    await store.traces.add(runs.map(traceOf));
    await learn(store, { model });
    const lessons = (await store.lessons.list()).filter(({ check, author }) => check && author === 'model');
    expect(Object.fromEntries(lessons.map(({ check, status }) => [check.stopWhen, status]))).toEqual({
      [checks[0].check.stopWhen]: 'retired',
      [checks[1].check.stopWhen]: 'active',
      [third.stopWhen]: 'candidate',
    });
  });

  it("is not asked of a model with little room, or in SaMuLe's own method", async () => {
    const small = reviewer({}, { contextSize: 8000 });
    await learn(await storeOf(runs), { model: small });
    const large = reviewer();
    await learnWith(await storeOf(runs), { models: () => large, withoutChecks: true }, toScope());
    expect([small, large].map((model) => [model.prompts('fix').length, model.prompts('checks')])).toEqual([
      [1, []],
      [1, []],
    ]);
  });
});
