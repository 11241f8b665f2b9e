import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { backtest, compileCheck, factsAt, runCheck } from '../../../../src/learn/checks/index.js';
import { approvedChecks } from '../../../../src/learn/checks/of-lessons.js';
import { collect, scratchStore } from '../../../support/scratch.js';
import { overLimit, refund, runOf } from './runs.js';

async function storeOf(...runs) {
  const store = await scratchStore();
  await store.traces.add(runs);
  return store;
}

const tested = async (check, ...runs) => (await backtest(await storeOf(...runs), [{ id: 'a', check }]))[0]!;
const rightRuns = (count, more?) =>
  Array.from({ length: count }, (_, at) => runOf(`right ${at} ${more?.at}`, true, [refund(5)], more));

describe('the back-test', () => {
  it('counts runs by their verdict, and calls that it could not judge', async () => {
    const result = await tested(
      overLimit,
      runOf('1', false, [refund(300), refund(400, 'B')]),
      runOf('2', false, [refund(5)]),
      runOf('3', true, [refund(5), ['refund', { id: 'B' }], ['other', { amount: 900 }]]),
      runOf('4', undefined, [refund(300)]),
    );
    expect(result).toMatchObject({
      runs: { failed: 2, passed: 1, unknown: 1 },
      failedRuns: 1,
      passedRuns: 0,
      unknownRuns: 1,
      calls: 6,
      unjudgedCalls: 1,
      passedCalls: 1,
      isWithinLimit: true,
    });
    expect(result.falseStopRate.high).toBeCloseTo(0.793, 3);
    expect(result.examples.failed).toMatchObject([{ step: 1, facts: ['args.amount is 300'] }]);
    expect(result.examples.unjudged[0]?.facts[0]).toContain('args has no "amount"');
  });

  it.each([
    ['was accepted', [refund(300)], 1],
    ['was rejected', [refund(300, 'A', 'Error: too much')], 0],
    ['was mended', [refund(300), refund(200)], 0],
    ['was followed by one for another order', [refund(300), refund(200, 'B')], 1],
    ['was repeated', [refund(300), refund(300)], 2],
    ['had its mend rejected', [refund(300), refund(200, 'A', 'Error: done already')], 1],
  ])('counts the false stops where a call %s', async (_, made, falseStops) => {
    expect(await tested(overLimit, runOf('1', true, made as never))).toMatchObject({
      passedRuns: 1,
      falseStops,
    });
  });

  it('allows one false stop in 50 calls, and not in 49', async () => {
    const wrong = runOf('1', true, [refund(300)]);
    expect((await tested(overLimit, wrong, ...rightRuns(49))).isWithinLimit).toBe(true);
    expect((await tested(overLimit, wrong, ...rightRuns(48))).isWithinLimit).toBe(false);
  });

  it('does not let the tasks that it was written from excuse it', async () => {
    const store = await storeOf(...rightRuns(60));
    const sources = (await collect(store.traces.heads())).map(({ taskKey }) => taskKey);
    await store.traces.add([runOf('new', true, [refund(300)])]);
    expect(await backtest(store, [{ id: 'a', check: overLimit, sources }])).toMatchObject([
      {
        isWithinLimit: false,
        sourceTasks: { passedCalls: 60, falseStops: 0 },
        otherTasks: { falseStops: 1 },
      },
    ]);
  });

  it("takes now from the step, and checks a turn's last reply", async () => {
    const check = { stopWhen: "reply.contains('refund(') && now > timestamp('2025-01-01')" };
    const reply = 'refund(5)';
    const runs = [
      runOf('1', false, [], { reply, at: '2025-06-01T00:00:00Z' }),
      runOf('2', false, [], { reply }),
    ];
    expect(await tested(check, ...runs)).toMatchObject({ failedRuns: 1, calls: 2, unjudgedCalls: 1 });
  });

  it('sees at each call what a live check sees, and nothing later', async () => {
    const check = {
      tool: 'refund',
      stopWhen:
        'calls.filter(c, !c.failed && c.args.id == args.id).map(c, c.result.paid).sum() > args.amount',
    };
    const result = fc.constantFrom('{"paid":3}', 'Error: no', 'ok');
    const call = fc.tuple(fc.nat(6), fc.constantFrom('A', 'B'), result).map((parts) => refund(...parts));
    const property = fc.asyncProperty(fc.array(call, { maxLength: 8 }), async (made) => {
      const run = runOf('1', true, made);
      const { steps } = run.trajectory;
      const live = steps.flatMap(({ calls = [] }, at) =>
        calls.map((one) => runCheck(compileCheck(check), factsAt(steps.slice(0, at), one))),
      );
      const read = async function* () {
        yield { ...run, id: '1', taskKey: '1' };
      };
      expect((await backtest({ traces: { read } }, [{ id: 'a', check }]))[0]).toMatchObject({
        stoppedCalls: live.filter((one) => 'facts' in one).length,
        unjudgedCalls: live.filter((one) => 'error' in one).length,
      });
    });
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });
});

describe('an approved check', () => {
  const [earlier, later] = [{ at: '2020-01-01T00:00:00Z' }, { at: '2999-01-01T00:00:00Z' }];
  const toolsOf = (names, ...fields) =>
    names.map((name) => ({
      name,
      description: '',
      parameters: { properties: Object.fromEntries(fields.map((field) => [field, {}])) },
    }));

  async function afterwards(runs, check = overLimit, status: 'active' | 'candidate' = 'active') {
    const store = await storeOf(...runs);
    await store.lessons.add('a', { rule: 'Ask first.', check, evidence: [], author: 'person', status });
    return approvedChecks(store);
  }

  it('counts its recurrence in later runs, passed ones too', async () => {
    const runs = [
      runOf('1', false, [refund(300)], earlier),
      runOf('2', false, [refund(300)], later),
      runOf('3', true, [refund(300), refund(200)], later),
      ...rightRuns(1, later),
    ];
    expect((await afterwards(runs)).lessons).toMatchObject([
      { recurrence: { runs: 3, failedRuns: 1, passedRuns: 1, unknownRuns: 0 }, warning: undefined },
    ]);
    expect((await afterwards(runs, overLimit, 'candidate')).lessons).toEqual([]);
  });

  it('counts a run once where it stopped a call at run time', async () => {
    const interventions = [
      { step: 1, cause: 'check', check: { lesson: 'a', version: 1, outcome: 'stopped' } },
    ];
    const runs = [runOf('1', true, [], later), runOf('2', false, [refund(300)], later)].map((run) => ({
      ...run,
      trajectory: { ...run.trajectory, interventions },
    }));
    const { lessons } = await afterwards(runs);
    expect(lessons[0]?.recurrence).toMatchObject({ runs: 2, failedRuns: 1, passedRuns: 1 });
  });

  it('is flagged where its latest calls cannot be judged, and not where old ones cannot', async () => {
    const inCents = (more) =>
      [1, 2, 3, 4, 5, 6].map((at) => runOf(`${at}`, true, [['refund', { cents: 5 }]], more));
    const warning = async (runs) => (await afterwards(runs)).lessons[0]?.warning;
    expect(await warning([...rightRuns(30, earlier), ...inCents(later)])).toMatch(
      /6 of its latest 10.*"amount"/,
    );
    expect(await warning([...rightRuns(30, later), ...inCents(earlier)])).toBeUndefined();
  });

  it('is not flagged for runs that record no time', async () => {
    const { lessons } = await afterwards(rightRuns(5), { tool: 'refund', stopWhen: 'now < timestamp(0)' });
    expect(lessons).toMatchObject([{ unjudgedCalls: 5, warning: undefined }]);
  });

  it.each([
    [toolsOf(['refund', 'find'], 'cents'), 'refund no longer takes the argument "amount".'],
    [toolsOf(['repay', 'find'], 'amount'), 'The latest runs no longer offer the tool refund.'],
    [toolsOf(['book', 'list'], 'amount'), undefined],
  ])('is flagged where it falls silent: %#', async (tools, warning) => {
    const before = rightRuns(3, { ...earlier, tools: toolsOf(['refund', 'find'], 'amount') });
    const after = [1, 2, 3].map((at) => runOf(`${at}`, true, [], { ...later, tools }));
    const check = { tool: 'refund', stopWhen: 'has(args.amount) && args.amount > 200' };
    expect((await afterwards([...before, ...after], check)).lessons[0]?.warning).toBe(warning);
  });

  it('is reported where it does not compile', async () => {
    const report = await afterwards(rightRuns(1), { tool: 'refund', stopWhen: 'amount > 1' });
    expect(report).toEqual({
      lessons: [],
      broken: [{ id: 'a', mistake: expect.stringContaining('column 1') }],
    });
  });
});
