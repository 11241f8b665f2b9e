import { expect, it } from 'vitest';
import type { Trace } from '../../src/core/trial.js';
import { learn } from '../../src/learn/index.js';
import { importTraces } from '../../src/traces/import.js';
import { readTraces } from '../../src/traces/read-traces.js';
import { collect, scratchStore } from '../support/scratch.js';

const airline = '../shared/data/tau-bench/trajectories/gpt-4o-airline.odd.json.gz';
const retail = '../shared/data/tau-bench/trajectories/retail-preconditions.odd.json.gz';
const agentRx = '../shared/data/agentrx/tau_dataset_full.odd.json.gz';

async function learnFrom(file: string, change = (trace: Trace) => trace) {
  const store = await scratchStore();
  const traces = (await collect(readTraces(file))) as Trace[];
  await importTraces(store, traces.map(change));
  return { store, traces, report: await learn(store) };
}

it('types every airline failure, flags no pass, and tells the kinds apart', async () => {
  const { report } = await learnFrom(airline);
  expect(report).toMatchObject({ failures: 65, diagnosed: 65, citingCall: 43, passes: 35, passesFlagged: 0 });
  const decisive = (kind: string) =>
    report.types.reduce((sum, type) => sum + (type.kind === kind ? type.decisive : 0), 0);
  expect(['unwanted-write', 'omitted-write', 'wrong-argument', 'tool-error'].map(decisive)).toEqual([
    26, 21, 8, 8,
  ]);
  expect(report.types[0]?.name).toBe('cancel_reservation when it should not be called');
  expect(report.lessons[0]?.text).toContain('within 24 hours of booking');
  expect(report.suspectReferences).toMatchObject([{ task: '25', argument: 'passengers' }]);
  expect(report.tools.filter(({ writes }) => writes)).toHaveLength(6);
});

it('cites steps of the agent, copies no identifier, and adds nothing the second time', async () => {
  const { store, report } = await learnFrom(airline);
  expect(report.lessons.length).toBeGreaterThan(3);
  for (const { text, cues, evidence } of report.lessons) {
    expect(`${text} ${cues}`).not.toMatch(/\d{4}|HAT\d|\b(?=\w*\d)[A-Z\d]{6}\b/);
    expect(evidence).not.toEqual([]);
    for (const { trajectory, step } of evidence) {
      const [trace] = await collect(store.traces.read({ ids: [trajectory] }));
      expect(trace?.trajectory.steps[step]?.role).toBe('assistant');
    }
  }
  expect((await learn(store)).lessons.filter(({ change }) => change !== 'none')).toEqual([]);
});

const noReference = (trace: Trace) => ({ ...trace, reference: undefined });

it.each([
  ['retail', retail, undefined, [15, 15, 10, 35, 1]],
  ['AgentRx retail', agentRx, undefined, [14, 14, 8, 36, 3]],
  ['airline with no reference', airline, noReference, [65, 49, 36, 35, 0]],
  ['retail with no reference', retail, noReference, [15, 3, 2, 35, 0]],
])('gives the figures in docs/results.md for %s', async (_name, file, change, figures) => {
  const { failures, diagnosed, citingCall, passes, passesFlagged } = (await learnFrom(file, change)).report;
  expect([failures, diagnosed, citingCall, passes, passesFlagged]).toEqual(figures);
});

it('flags mostly failures with no reference and no verdict', async () => {
  const { store, traces } = await learnFrom(airline, (trace) => ({
    ...noReference(trace),
    verdict: undefined,
  }));
  const flagged = (await store.taxonomy.diagnoses()).filter(({ faults }) => faults[0]?.type);
  const stored = await collect(store.traces.read({ ids: flagged.map(({ trajectory }) => trajectory) }));
  const passed = stored.map(
    ({ source }) => traces.find((trace) => trace.source.id === source.id)?.verdict?.passed,
  );
  expect([passed.filter((one) => !one).length, passed.filter(Boolean).length]).toEqual([17, 4]);
});
