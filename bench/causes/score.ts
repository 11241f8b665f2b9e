// Gives the figures on finding causes again from the kept readings, with no model.
// Usage: npx tsx bench/causes/score.ts [--data ../shared/data] [--out results/causes]
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import type { Fault } from '../../src/core/taxonomy.js';
import type { Trace } from '../../src/core/trial.js';
import { actionsOf } from '../../src/learn/examine/actions.js';
import { type Blamed, type Labelled, trivialRules } from '../attribution-rules.js';
import { rate } from './rate.js';
import { type Agreement, byCode, type Claimant, readingsOf } from './readings.js';
import { named, type RunSet, tau2Sets } from './sets.js';
import { withReferences, writesOf } from './writes.js';

const { values: options } = parseArgs({
  options: {
    data: { type: 'string', default: '../shared/data' },
    out: { type: 'string', default: 'results/causes' },
  },
});

interface Scored {
  trace: Trace;
  cause?: Fault;
  /** The model's verdict, where the run had none. */
  judged?: boolean | null;
  fault?: Fault;
  hasWrite: boolean;
}

async function runsOf(sets: readonly RunSet[]): Promise<Scored[]> {
  const all: Scored[] = [];
  for (const set of sets) {
    const traces = await set.load(options.data);
    const { runs } = readingsOf(set, options.out);
    const faults = await byCode(set, traces);
    const writes = withReferences(traces).map(writesOf);
    for (const [at, trace] of traces.entries()) {
      const { diagnosis, passed } = runs[at] ?? {};
      all.push({
        trace,
        cause: diagnosis?.faults[0],
        judged: passed,
        fault: faults[at],
        hasWrite: Boolean(writes[at]?.length),
      });
    }
  }
  return all;
}

const failed = (runs: readonly Scored[]): Scored[] =>
  runs.filter(({ trace }) => trace.verdict?.passed === false);

async function withOutcomes(sets: readonly RunSet[]): Promise<Record<string, string>> {
  const failures = failed(await runsOf(sets));
  const grades = sets.flatMap(
    ({ name }): Agreement => JSON.parse(readFileSync(`${options.out}/${name}/agreement.json`, 'utf8')),
  );
  const agreement = (claimant: Claimant): string =>
    rate(
      grades.filter(({ by }) => by === claimant),
      ({ agrees }) => agrees,
    );
  return {
    'model: supported': rate(failures, ({ cause }) => cause),
    'model: blames the agent': rate(failures, ({ cause }) => cause?.atFault === 'agent'),
    'model: reference agrees': agreement('model'),
    'code: has a type': rate(failures, ({ fault }) => fault?.type),
    'code: reference agrees': agreement('code'),
    'first write or last reply: reference agrees': agreement('trivial'),
  };
}

const flags: Record<string, (run: Scored) => unknown> = {
  model: ({ judged }) => judged === false,
  code: ({ fault }) => fault?.type,
  'any write': ({ hasWrite }) => hasWrite,
  'no write': ({ hasWrite }) => !hasWrite,
  'any tool error': ({ trace }) => actionsOf(trace.trajectory.steps).some(({ error }) => error),
};

function withoutOutcomes(runs: readonly Scored[]): object {
  const passes = runs.filter(({ trace }) => trace.verdict?.passed);
  const rows = Object.entries(flags).map(([by, flag]) => [
    by,
    { failures: rate(failed(runs), flag), passes: rate(passes, flag) },
  ]);
  return Object.fromEntries(rows);
}

function attribution(runs: readonly Scored[], key: string): object {
  const labelled = runs.flatMap((run) => {
    const label = (run.trace.hidden as Record<string, Blamed | undefined> | undefined)?.[key];
    return label ? { ...run, label } : [];
  });
  const blamed = (fault: Fault | undefined, { trace }: Labelled): Blamed => ({
    step: fault?.step,
    speaker: fault?.speaker ?? trace.trajectory.steps.findLast(({ index }) => index === fault?.step)?.role,
  });
  const guesses: Record<string, Blamed[]> = {
    model: labelled.map((run) => blamed(run.cause ?? run.fault, run)),
    code: labelled.map((run) => blamed(run.fault, run)),
    ...trivialRules(labelled),
  };
  const accuracy = (some: readonly Blamed[], part: keyof Blamed): string => {
    const plain = (one?: Blamed): string => String(one?.[part]).toLowerCase();
    return rate([...labelled.entries()], ([at, { label }]) => plain(label) === plain(some[at]));
  };
  return Object.fromEntries(
    Object.entries(guesses).map(([by, some]) => [
      by,
      { step: accuracy(some, 'step'), speaker: accuracy(some, 'speaker') },
    ]),
  );
}

function show(title: string, table: object): void {
  console.log(`${title}, with 95% Wilson intervals`);
  console.table(table);
}

show('tau2 failures', await withOutcomes(tau2Sets));
show('WorkBench failures', await withOutcomes(named('workbench')));
const tau2 = await runsOf(named('tau2-no-outcomes'));
const workBench = await runsOf(named('workbench-no-outcomes'));
show('Flagged with no outcomes, tau2', withoutOutcomes(tau2));
show('Flagged with no outcomes, WorkBench', withoutOutcomes(workBench));
show('Flagged with no outcomes, both', withoutOutcomes([...tau2, ...workBench]));
const handCrafted = await runsOf(named('who-and-when-hand-crafted'));
show('Who&When, generated', attribution(await runsOf(named('who-and-when-generated')), 'whoAndWhen'));
show('Who&When, hand-crafted', attribution(handCrafted, 'whoAndWhen'));
show('AgentRx, retail', attribution(await runsOf(named('agentrx-retail')), 'agentRx'));
show('AgentRx, Magentic-One', attribution(handCrafted, 'agentRx'));
