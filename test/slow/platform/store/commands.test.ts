import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { prune } from '../../../../src/browse/upkeep/index.js';
import { openStore } from '../../../../src/platform/store/open-store.js';
import { directLink } from '../../../../src/platform/store/sqlite/link.js';
import { chat, postChat } from '../../../support/chats.js';
import { unrepeat } from '../../../support/cli.js';
import { collect, scratch, scratchStore } from '../../../support/scratch.js';
import { provider, scratchServer } from '../../../support/serving.js';
import { storedAmong } from '../../../support/stored-text.js';

async function storeOf(...traces) {
  const folder = scratch();
  const location = join(folder, 'store.db');
  const store = await scratchStore({ location });
  const ids = (await store.traces.add(traces)).map(({ id }) => id);
  const pruning = (id: string) =>
    unrepeat(folder, ['store', 'prune', '--store', location, '--trajectory', id]);
  return { store, location, ids, pruning };
}

test('a prune takes only a whole id, and names what it removed', async () => {
  const { store, ids, pruning } = await storeOf(chat('ticket-441', ['One']), chat('ticket-4412', ['Two']));
  expect((await pruning('ticket-441')).stdout).toContain(`${ids[0]}  ticket-441`);
  for (const id of ['ticket-441', ids[1].slice(0, 2), ids[1].slice(0, 8)])
    expect(await pruning(id)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`${ids[1]}  ticket-4412`),
    });
  expect(await collect(store.traces.heads())).toMatchObject([{ id: ids[1] }]);
  expect((await pruning(ids[1])).status).toBe(0);
});

test('an id that could mean different runs deletes none', async () => {
  const { store, ids, pruning } = await storeOf(
    chat('7', ['One'], { file: 'a' }),
    chat('7', ['Two'], { file: 'b' }),
  );
  await store.traces.add([chat(ids[0], ['Three'])]);
  for (const id of ['7', ids[0]]) expect((await pruning(id)).stderr).toContain('could mean several things');
  expect(await store.traces.count()).toMatchObject({ unknown: 3 });
});

test('an outcome that waits for its run can be pruned', async () => {
  const { store, location, pruning } = await storeOf();
  await store.conversations.report('ticket-9', { passed: false, judge: 'person', feedback: 'Okonkwo left' });
  expect((await pruning('ticket-9')).status).toBe(0);
  expect(await storedAmong(location, ['Okonkwo'])).toEqual([]);
});

test('the command erases a conversation from the files of a running server, whose next turn does not bring it back', async () => {
  const { store, location, pruning } = await storeOf();
  const { url, close } = await scratchServer({
    memory: { store: location },
    upstream: (await provider()).url,
  });
  await postChat(url, ['I am Okonkwo'], 'ticket-9');
  await expect.poll(() => store.traces.count()).toMatchObject({ unknown: 1 });
  expect((await pruning('ticket-9')).status).toBe(0);
  expect(await postChat(url, ['I am Okonkwo', 'Done.', 'And now?'], 'ticket-9')).toContain('Done.');
  await close();
  expect(await storedAmong(location, ['Okonkwo', 'ticket-9'])).toEqual([]);
});

test('a prune fails aloud while a reader keeps the old pages, and the next one clears them', async () => {
  const { location, ids } = await storeOf(chat('1', ['I am Okonkwo']));
  const store = await scratchStore({ location, lockWaitMs: 50 });
  const reader = directLink(location);
  for (const statement of ['begin', 'select count(*) from traces']) reader.query(statement, []);
  await expect(prune(store, { trajectories: ids })).rejects.toThrow('can still be read');
  reader.query('commit', []);
  reader.close();
  const finishing = ['store', 'prune', '--older-than', '1970-01-01', '--all-agents', '--store', location];
  expect((await unrepeat(scratch(), finishing)).status).toBe(0);
  expect(await storedAmong(location, ['Okonkwo'])).toEqual([]);
});

test("a prune deletes a migration's copy, and one that finds nothing does not", async () => {
  const sample = gunzipSync(readFileSync('test/unit/platform/store/released/format-1.db.gz'));
  const folder = scratch({ 'store.db': sample, 'mine.bak': '' });
  const store = await scratchStore({ location: join(folder, 'store.db') });
  const copies = () => readdirSync(folder).filter((name) => name.endsWith('.bak'));
  await prune(store, { before: '1970' });
  await prune(store, 'everything', { dryRun: true });
  expect(copies()).toHaveLength(2);
  const [{ id }] = await collect(store.traces.heads());
  expect((await prune(store, { trajectories: [id] })).backups).toEqual([expect.stringContaining('format-1')]);
  expect(copies()).toEqual(['mine.bak']);
});

test.each([
  ['a page of rows', (bytes: Buffer) => bytes.indexOf('short run 20'), 0],
  ['the end of a long run', (bytes: Buffer) => bytes.indexOf('its last words'), 4],
])('`doctor` finds that %s was overwritten', async (_, placeIn, spared) => {
  const folder = scratch();
  const location = join(folder, 'store.db');
  const store = await openStore({ location, blocking: true });
  await store.traces.add(Array.from({ length: 40 }, (_, at) => chat(`${at}`, [`short run ${at}`])));
  await store.traces.add([chat('long', ['Hi', `${'long '.repeat(5000)}its last words`])]);
  await store.close();
  const check = async (bytes: Buffer) => {
    const { json } = await unrepeat(scratch({ 'copy.db': bytes }), [
      'doctor',
      '--store',
      'copy.db',
      '--json',
    ]);
    return json.checks.find(({ name }) => name === 'store');
  };
  const bytes = readFileSync(location);
  expect(await check(bytes)).toMatchObject({ status: 'ok' });
  const page = placeIn(bytes) - (placeIn(bytes) % 4096);
  const damaged = bytes.fill(0xab, page + spared, page + 4096);
  expect(await check(damaged)).toMatchObject({
    status: 'broken',
    detail: expect.stringContaining('damaged'),
  });
});
