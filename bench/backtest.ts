// Times a back-test of 100 checks against the import of the same runs.
// Usage: npx tsx bench/backtest.ts [runs = 10000] [data folder = ../shared/data]
// The default size makes 1.1 million evaluations on tau-bench runs.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { LessonCheck } from '../src/core/lesson.js';
import { backtestChecks } from '../src/lessons/backtest.js';
import { addLesson } from '../src/lessons/editing/own-lessons.js';
import { openStore } from '../src/platform/store/open-store.js';
import { importTraces } from '../src/traces/import.js';
import { readTraces } from '../src/traces/read-traces.js';
import { writeTraces } from './import-traces.js';
import { scratchStores } from './scratch-stores.js';

const [runs = '10000', data = '../shared/data'] = process.argv.slice(2);

/** The commonest calls of these runs, look-ups included, so that no check is idle. */
const tools = {
  get_reservation_details: 'reservation_id',
  get_user_details: 'user_id',
  get_order_details: 'order_id',
  get_product_details: 'product_id',
  search_direct_flight: 'origin',
  cancel_reservation: 'reservation_id',
  update_reservation_flights: 'reservation_id',
  cancel_pending_order: 'order_id',
  return_delivered_order_items: 'order_id',
};

const onCalls = (id: string): string[] => [
  `!seen(args.${id})`,
  `calls.exists(c, !c.failed && has(c.args.${id}) && c.args.${id} == args.${id} && c.result.?status.orValue('') == 'cancelled')`,
  `calls.exists(c, c.failed && c.args == args)`,
  `calls.filter(c, c.name.startsWith('get_')).size() > 12`,
  `calls.filter(c, has(c.result.flights)).map(c, c.result.flights.map(f, f.price).sum()).sum() > 5000`,
  `calls.exists(c, has(c.result.created_at) && timestamp(c.result.created_at) > timestamp('2024-05-15') - duration('24h'))`,
  `!args.${id}.matches(r'^#?\\w+$')`,
  `messages.last().matches(r'(?i)\\b(no|wait|stop)\\b')`,
  `messages.exists(m, m.mentions('supervisor'))`,
  `messages.last().numbers('$').exists(n, n > 1000)`,
];

const onReplies = [
  'isJson(reply)',
  "reply.trim() == ''",
  'reply.size() > 3000',
  "reply.contains('<function')",
  "reply.lower().contains('as an ai')",
  "reply.mentions('refunded') && !calls.exists(c, !c.name.startsWith('get_'))",
  "reply.mentions('cancelled') && !calls.exists(c, c.name.startsWith('cancel_') && !c.failed)",
  "reply.matches(r'^\\w+\\(.*\\)$')",
  "calls.size() > 0 && calls.last().failed && reply.mentions('successfully')",
  "reply.numbers('$').exists(n, n > 1000 && !seen(n))",
];

const checks: LessonCheck[] = [
  ...Object.entries(tools).flatMap(([tool, id]) => onCalls(id).map((stopWhen) => ({ tool, stopWhen }))),
  ...onReplies.map((stopWhen) => ({ stopWhen })),
];

/** About that many runs, going by the size of a sample. */
async function writeRuns(file: string, count: number): Promise<void> {
  const sampleBytes = 2e7;
  await writeTraces(file, data, sampleBytes, 'lines');
  const sampled = readFileSync(file, 'utf8').trimEnd().split('\n').length;
  await writeTraces(file, data, (sampleBytes * count) / sampled, 'lines');
}

async function timed<Result>(work: () => Promise<Result>) {
  const [began, used] = [performance.now(), process.cpuUsage()];
  const result = await work();
  const { user, system } = process.cpuUsage(used);
  return { result, cost: { seconds: (performance.now() - began) / 1000, cpuSeconds: (user + system) / 1e6 } };
}

const stores = scratchStores();
try {
  const file = join(stores.folder, 'runs.jsonl');
  await writeRuns(file, Number(runs));
  const store = await openStore({ location: stores.next(), blocking: true });
  const imported = await timed(() => importTraces(store, readTraces(file)));
  for (const [at, check] of checks.entries()) await addLesson(store, { rule: `Rule ${at}.`, check });
  const tested = await timed(() => backtestChecks(store));
  await store.close();

  const { lessons } = tested.result;
  const total = (key: 'calls' | 'unjudgedCalls'): number => lessons.reduce((sum, one) => sum + one[key], 0);
  const firing = lessons.filter((one) => one.failedRuns + one.passedRuns > 0).length;
  console.log(`${imported.result.added} runs, and ${lessons.length} checks, of which ${firing} fire.`);
  console.log(`${total('calls')} evaluations, of which ${total('unjudgedCalls')} could not judge.`);
  const row = (cost: (key: 'seconds' | 'cpuSeconds') => number) => ({
    seconds: Number(cost('seconds').toFixed(2)),
    cpuSeconds: Number(cost('cpuSeconds').toFixed(2)),
  });
  console.table({
    import: row((key) => imported.cost[key]),
    'back-test': row((key) => tested.cost[key]),
    'ratio (at most 1)': row((key) => tested.cost[key] / imported.cost[key]),
  });
} finally {
  await stores.remove();
}
