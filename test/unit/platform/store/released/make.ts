// Makes the sample of a store format that is about to be released. A sample that has been released never changes.
// Usage: npx tsx test/unit/platform/store/released/make.ts format-2
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import {
  compare,
  importTraces,
  learn,
  openMemory,
  openStore,
  prove,
  readTraces,
} from '../../../../../src/index.js';
import { startModelServer } from '../../../../support/model-server.js';
import { collect } from '../../../../support/scratch.js';
import { contentsOf } from './contents.js';

const folder = mkdtempSync(join(tmpdir(), 'unrepeat-'));
const location = join(folder, 'store.db');
const store = await openStore({ location, blocking: true });
const traces = await collect(readTraces('examples/house-rules/runs.jsonl'));
await importTraces(store, traces.slice(0, 30));
await importTraces(store.forAgent('other'), traces.slice(30, 31));
await learn(store);

const server = await startModelServer(() => 'Done.');
const settings = { tasks: 'house-rules', model: 'compatible:test', baseUrl: server.url };
const [found] = await store.lessons.search('refund', 1);
await prove(store, { ...settings, lessons: [found.id], limit: 40 });
await compare(store, { ...settings, methods: ['single', 'retry'], trials: 2, limit: 2 });
await server.close();

const latest = (await store.lessons.versions(found.id)).at(-1)!;
const lesson = await store.lessons.edit(latest, { status: 'active' });
await store.vectors.put('flat', [{ lesson, vector: Float32Array.of(0.6, 0.8) }]);
await store.taxonomy.revise(([type]) => ({
  action: 'rename',
  types: [{ ...type, name: 'Renamed' }],
}));
await store.reflections.add({ input: 'Refund $5.' }, { text: 'I will refund in cents. 退款' });
await store.spans.add([{ trace: 'one', id: 'span', isRoot: false, value: { name: 'chat' } }]);
const job = await store.jobs.open('run', { sample: true });
await job.journal.write('key', 'value');
await job.close('unfinished');

const memory = openMemory({ store: location });
await memory.recall('Refund $5 on order 1.', { conversation: 'ticket-1' });
await memory.record('ticket-1', [
  { role: 'user', content: 'Refund $5 on order 1.' },
  { role: 'assistant', content: 'Done.' },
]);
await memory.report('ticket-1', { passed: false, judge: 'person', feedback: 'No refund came.' });
await memory.close();

const name = `test/unit/platform/store/released/${process.argv[2]}`;
writeFileSync(`${name}.json.gz`, gzipSync(JSON.stringify(await contentsOf(store))), { flag: 'wx' });
await store.close();
writeFileSync(`${name}.db.gz`, gzipSync(readFileSync(location)), { flag: 'wx' });
rmSync(folder, { recursive: true });
