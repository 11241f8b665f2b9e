// What the detectors find in recorded runs of tau-bench and tau2-bench, with all that the files hold and with less.
// Usage: npx tsx bench/recorded-runs.ts [data folder = ../shared/data]
// The weighing sees the runs that it is counted on. In GPT-4o's airline runs as recorded, the decisive fault is an unwanted write
// in 26, an omitted one in 21, a wrong argument in 8, a rejected call in 8, the user's in 1 and the reference's in 1.
import { readdirSync } from 'node:fs';
import type { Trace } from '../src/core/trial.js';
import { runPhases } from '../src/learn/job.js';
import { storeOf, tracesIn } from './stores.js';

const [data = '../shared/data'] = process.argv.slice(2);
const tau2 = 'tau2-bench/trajectories';
const files: Record<string, string> = {
  'airline, gpt-4o': 'tau-bench/trajectories/gpt-4o-airline.odd.json.gz',
  retail: 'tau-bench/trajectories/retail-preconditions.odd.json.gz',
  'retail, AgentRx': 'agentrx/tau_dataset_full.odd.json.gz',
  ...Object.fromEntries(
    readdirSync(`${data}/${tau2}`).map((file) => [`tau2 ${file.replace('.json.gz', '')}`, `${tau2}/${file}`]),
  ),
};

const noReference = (trace: Trace): Trace => ({ ...trace, reference: undefined });
const noVerdict = (trace: Trace): Trace => ({ ...noReference(trace), verdict: undefined });
/** Each run becomes a task of its own, so that none has a trial to be compared with. */
const alone = (trace: Trace, at: number): Trace => ({
  ...noReference(trace),
  trajectory: { ...trace.trajectory, task: { ...trace.trajectory.task, id: `run-${at}` } },
});
const views = {
  'As recorded': (trace: Trace) => trace,
  'Without references': noReference,
  'Without references or repeat trials': alone,
  'Without references, repeat trials or outcomes': (trace: Trace, at: number) => noVerdict(alone(trace, at)),
};

const sum = (counts: readonly number[]): number => counts.reduce((a, b) => a + b, 0);

/** Runs are counted by their true outcomes, also where the store was not told them. */
async function figures(traces: readonly Trace[], view: (trace: Trace, at: number) => Trace) {
  const { store, ids } = await storeOf(traces.map(view));
  const { counts, types } = (await runPhases(store, { diagnosisOnly: true })).tally;
  const typed = (await store.taxonomy.diagnoses()).filter(({ faults }) => faults[0]?.type);
  await store.close();
  const passed = typed.map(({ trajectory }) => traces[ids.indexOf(trajectory)]?.verdict?.passed);
  const passes = traces.filter(({ verdict }) => verdict?.passed).length;
  const decisive = (test: (type: (typeof types)[number]['type']) => unknown): number =>
    sum(types.filter(({ type }) => test(type)).map((one) => one.decisive));
  return {
    failures: traces.length - passes,
    typed: passed.filter((one) => !one).length,
    passes,
    flagged: counts.passesFlagged + passed.filter(Boolean).length,
    'at a call': counts.citingCall,
    unwanted: decisive(({ kind }) => ['unwanted-write', 'repeated-write', 'overrun'].includes(kind)),
    argument: decisive(({ kind }) => kind === 'wrong-argument'),
    omitted: decisive(({ kind }) => kind === 'omitted-write'),
    excused: decisive(({ blame }) => blame),
  };
}

const tables = new Map(Object.keys(views).map((name) => [name, {} as Record<string, object>]));
for (const [name, file] of Object.entries(files)) {
  const traces = await tracesIn(`${data}/${file}`);
  for (const [title, view] of Object.entries(views))
    Object.assign(tables.get(title) ?? {}, { [name]: await figures(traces, view) });
}
for (const [title, table] of tables) {
  console.log(title);
  console.table(table, title.endsWith('outcomes') ? ['failures', 'typed', 'passes', 'flagged'] : undefined);
}
