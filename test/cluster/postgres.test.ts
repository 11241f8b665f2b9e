import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { sql } from 'kysely';
import { expect, onTestFinished, test } from 'vitest';
import { openMemory } from '../../src/attach/memory/index.js';
import { seededRandom } from '../../src/core/random.js';
import { openStore } from '../../src/platform/store/open-store.js';
import { openPostgres, postgresMigrations } from '../../src/platform/store/postgres/open.js';
import { unrepeat } from '../support/cli.js';
import { scratch, scratchStore } from '../support/scratch.js';
import { asAdministrator, crashPostgres, postgresUrl, scratchPostgres } from '../support/services.js';

const draft = { rule: 'Use cents.', evidence: [], author: 'person', status: 'active' } as const;
const schemaOf = (location: string) => new URL(location).searchParams.get('schema');

/** A new store's address, by way of a relay that passes on what `wire` has it pass. */
async function relayed(wire: (client: Socket, server: Socket) => void) {
  const url = new URL(scratchPostgres());
  const port = Number(url.port);
  const relay = createServer({ allowHalfOpen: true }, (client) => wire(client, connect(port, '127.0.0.1')));
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void relay.close());
  url.port = `${(relay.address() as AddressInfo).port}`;
  return url;
}

test('a write whose commit is never answered is made once', async () => {
  let cuts = 0;
  const url = await relayed((client, server) => {
    let isCut = false;
    client.on('data', (bytes) => {
      isCut ||= bytes.includes('commit\0') && cuts-- > 0;
      server.write(bytes);
    });
    server.on('data', (bytes) => (isCut ? client.destroy() : client.write(bytes)));
    client.on('end', () => client.destroy());
    client.on('close', () => server.destroy()).on('error', () => {});
  });

  const { lessons } = await scratchStore({ location: url.href });
  const lesson = await lessons.add('one', draft);
  cuts = 2;
  expect(await lessons.edit(lesson, { rule: 'Use whole cents.' })).toMatchObject({ version: 2 });
  expect([cuts, (await lessons.versions('one')).length]).toEqual([-1, 2]);
});

test('a server that freezes is given up on, a slow query is not, and nothing is lost', async () => {
  let isFrozen = false;
  const url = await relayed((client, server) => {
    client.on('data', (bytes) => isFrozen || server.write(bytes)).on('error', () => {});
    client.on('end', () => isFrozen || client.destroy()).on('close', () => server.destroy());
    server.on('data', (bytes) => client.write(bytes));
    onTestFinished(() => void client.destroy());
  });
  const warnings: string[] = [];
  const memory = openMemory({ store: url.href, onWarning: (message) => void warnings.push(message) });
  const say = (id: string) => memory.record(id, [{ role: 'user', content: id }]);
  const [backend, idle] = [await openPostgres(url.href, 100), await openPostgres(url.href, 100)];
  await sql`select pg_sleep(7)`.execute(backend.read);
  await say('before');
  expect(await memory.flush()).toBe(true);

  isFrozen = true;
  await expect(sql`select 1`.execute(backend.read)).rejects.toThrow('cannot be reached');
  await Promise.all([backend.close(), idle.close()]);
  await say('during');
  expect(await memory.flush()).toBe(false);
  expect(warnings.join()).toContain('The store');

  isFrozen = false;
  expect(await (await memory.store()).upkeep.agents()).toMatchObject([{ trajectories: 2 }]);
  await memory.close();
});

test('closing tries a server that has gone once, however many writes wait', async () => {
  const clients: Socket[] = [];
  let refused: number | undefined;
  const url = await relayed((client, server) => {
    client.on('error', () => {}).on('close', () => server.destroy());
    if (refused === undefined) return void clients.push(client.pipe(server).pipe(client));
    refused++;
    client.destroy();
  });
  const store = await scratchStore({ location: url.href });
  refused = 0;
  for (const client of clients) client.destroy();
  const writes = Promise.allSettled([...'abcdef'].map((id) => store.lessons.add(id, draft)));
  await store.close();
  expect((await writes).map((write) => write.status === 'rejected' && write.reason.message)).toEqual(
    Array(6).fill(expect.stringContaining('cannot be reached')),
  );
  expect(refused).toBeLessThanOrEqual(1);
});

test('reads and writes wait out a crash of the server', async () => {
  const { lessons } = await scratchStore({ location: scratchPostgres() });
  let lesson = await lessons.add('one', draft);
  let isBack = false;
  const restarted = crashPostgres('restart').then(() => {
    isBack = true;
  });
  let edits = 0;
  for (; !isBack; edits++) {
    lesson = await lessons.edit(lesson, { rule: `${edits}` });
    expect(await lessons.list()).toEqual([lesson]);
  }
  await restarted;
  expect(await lessons.versions('one')).toHaveLength(edits + 1);
});

test('a failed migration changes nothing, and an older process cannot write after one', async () => {
  const location = scratchPostgres();
  const copy = `${schemaOf(location)}_format_${postgresMigrations.length}`;
  onTestFinished(async () => void (await asAdministrator(`drop schema if exists ${copy} cascade`)));
  const old = await scratchStore({ location });
  await old.lessons.add('kept', draft);
  const migrated = (statements: string) => openPostgres(location, 5000, [...postgresMigrations, statements]);
  await expect(migrated('drop table lessons; nonsense')).rejects.toThrow('syntax error');
  expect(await old.lessons.list()).toHaveLength(1);
  await (await migrated('delete from lessons')).close();
  expect(await asAdministrator(`select id from ${copy}.lessons`)).toEqual([{ id: 'kept' }]);
  await expect(old.lessons.add('late', draft)).rejects.toThrow('newer release');
});

test('a large set of vectors gets an index, which finds past lessons of other statuses', async () => {
  const location = scratchPostgres();
  const { lessons, vectors } = await scratchStore({ location });
  const random = seededRandom(1);
  const all = Array.from({ length: 1100 }, (_, id) => {
    const vector = Float32Array.from({ length: 8 }, () => random() - 0.5);
    return {
      lesson: { ...draft, id: `${id}`, version: 1 },
      vector: vector.map((x) => x / Math.hypot(...vector)),
    };
  });
  await vectors.put('eight', all);
  await lessons.add('7', draft);
  await lessons.add('8', { ...draft, status: 'retired' });
  const nearness = { limit: 1, floor: -1, statuses: ['active'] } as const;
  expect(await vectors.nearest('eight', all[8].vector, nearness)).toMatchObject([{ id: '7' }]);
  const indexes = `select from pg_indexes where schemaname = '${schemaOf(location)}' and indexdef like '%hnsw%'`;
  expect(await asAdministrator(indexes)).toHaveLength(1);
});

test('each fault of the set-up is named with its fix, and never with the password', async () => {
  await asAdministrator('drop database if exists latin');
  await asAdministrator(
    "create database latin encoding 'LATIN1' locale 'C' locale_provider libc template template0",
  );
  const aged = postgresUrl.replace(/postgres$/, 'aged');
  await asAdministrator('drop database if exists aged');
  await asAdministrator('create database aged');
  await asAdministrator(
    "create extension vector; update pg_extension set extversion = '0.7.4' where extname = 'vector'",
    aged,
  );
  await asAdministrator('drop role if exists guest; create role guest login');
  const walled = postgresUrl.replace(/postgres$/, 'walled');
  await asAdministrator('create database walled');
  onTestFinished(async () => void (await asAdministrator('drop database walled with (force)')));
  await asAdministrator(
    'create schema extras; create extension vector schema extras; create schema unrepeat authorization guest',
    walled,
  );
  const taken = scratchPostgres();
  await asAdministrator(`create schema ${schemaOf(taken)} create table mine (x text)`);
  const secret = (url: string) => url.replace('@', ':hunter2@');
  for (const [location, fix] of [
    [postgresUrl.replace(/postgres$/, 'absent'), /does not exist.*createdb/],
    [postgresUrl.replace(/postgres$/, 'latin'), /LATIN1.*UTF8/],
    [aged, /pgvector 0\.8.*alter extension vector update.*0\.7\.4/],
    [postgresUrl.replace('//postgres', '//nobody'), /refused the user/],
    [`${postgresUrl.replace('//postgres', '//guest')}?schema=mine`, /create schema mine authorization/],
    [walled.replace('//postgres', '//guest'), /grant usage on schema extras to USER/],
    [`${postgresUrl}?schema=a;drop`, /schema must be/],
    [`${postgresUrl}#x`, /%23/],
    [taken, /database of another program/],
  ] as const) {
    const error = await openStore({ location: secret(location) }).catch((error) => error);
    expect(error.message).toMatch(fix);
    expect(error.message).not.toContain('hunter2');
  }
});

test("the server's word that its disk is full is passed on", async () => {
  const location = scratchPostgres();
  const { lessons } = await scratchStore({ location });
  await asAdministrator(`set search_path = ${schemaOf(location)};
    create function no_room() returns trigger language plpgsql as 'begin raise disk_full; end';
    create trigger no_room before insert on lessons execute function no_room()`);
  await expect(lessons.add('one', draft)).rejects.toThrow('the disk is full. Free some space');
  expect(await lessons.versions('one')).toEqual([]);
});

test('the main job gives what it gives on SQLite, and an attached agent gets its lessons', async () => {
  const [folder, store] = [scratch(), scratchPostgres()];
  const learn = ['learn', `${process.cwd()}/examples/house-rules/runs.jsonl`, '--json'];
  const [embedded, served] = [
    await unrepeat(folder, learn),
    await unrepeat(folder, [...learn, '--store', store]),
  ];
  expect(served.json.lessons.length).toBeGreaterThan(5);
  expect(served.json).toEqual(embedded.json);
  await unrepeat(folder, ['lessons', 'approve', '--all', '--store', store]);
  const memory = openMemory({ store });
  onTestFinished(() => memory.close());
  await memory.ready();
  expect((await memory.recall('Refund $75 on order 8648.')).advice).toContain('times 100');
});
