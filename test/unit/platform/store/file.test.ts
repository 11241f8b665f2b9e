import { execFile } from 'node:child_process';
import { copyFileSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { numbered } from '../../../../src/core/trial.js';
import { openStore } from '../../../../src/platform/store/open-store.js';
import { storeError as postgresError } from '../../../../src/platform/store/postgres/explained.js';
import { storeError } from '../../../../src/platform/store/sqlite/explained.js';
import { directLink } from '../../../../src/platform/store/sqlite/link.js';
import { openSqlite, sqliteMigrations } from '../../../../src/platform/store/sqlite/open.js';
import { scratch, scratchStore } from '../../../support/scratch.js';

const task = { input: 'Refund me' };

test('a store from a newer release is refused, also by a process that already had it open', async () => {
  const location = join(scratch(), 'store.db');
  const old = await scratchStore({ location });
  await (
    await openSqlite(location, directLink, [...sqliteMigrations, 'create table later (x text)'])
  ).close();
  await expect(old.reflections.add(task, { text: 'x' })).rejects.toThrow(/newer release.*Upgrade/);
  await expect(openStore({ location })).rejects.toThrow(/newer release/);
});

test('a migration that fails halfway leaves the store whole, and a copy beside it', async () => {
  const folder = scratch();
  const location = join(folder, 'store.db');
  await (await scratchStore({ location })).reflections.add(task, { text: 'kept' });
  const broken = [...sqliteMigrations, 'drop table reflections; nonsense'];
  await expect(openSqlite(location, directLink, broken)).rejects.toThrow('syntax error');
  const copy = readdirSync(folder).find((name) => name.endsWith('.bak'))!;
  for (const file of [location, join(folder, copy)]) {
    expect(await (await scratchStore({ location: file })).reflections.latest(task, 1)).toEqual([
      { text: 'kept' },
    ]);
  }
});

test('a file that is no store is named and left alone', async () => {
  const folder = scratch({ 'notes.txt': 'These are my notes, and they are long enough to fill a header.' });
  directLink(join(folder, 'other.db')).query('create table mine (x text)', []);
  await expect(openStore({ location: join(folder, 'notes.txt') })).rejects.toThrow('not an unrepeat store');
  await expect(openStore({ location: join(folder, 'other.db') })).rejects.toThrow(
    'database of another program',
  );
  await expect(openStore({ location: folder })).rejects.toThrow('must be a file');
  expect(readFileSync(join(folder, 'notes.txt'), 'utf8')).toMatch(/^These are my notes/);
});

test('the folder is private and ignores itself, and no secret reaches the disk', async () => {
  const folder = join(scratch(), '.unrepeat');
  const secret = `sk-${'a1B2'.repeat(10)}`;
  const store = await scratchStore({ location: join(folder, 'store.db') });
  const steps = numbered([{ role: 'user', text: `My key is\n${secret}` }]);
  const verdict = { passed: false, judge: 'tool', feedback: secret } as const;
  await store.traces.add([
    { source: { format: 'test' }, trajectory: { task, steps, output: secret }, verdict },
  ]);
  await store.reflections.add(task, { text: secret });
  await store.lessons.add('one', { rule: secret, evidence: [], author: 'model', status: 'candidate' });
  await (await store.jobs.open('run', { url: `https://me:${secret}@example.test` })).journal.write(
    'key',
    secret,
  );

  expect(statSync(folder).mode & 0o777).toBe(0o700);
  expect(readFileSync(join(folder, '.gitignore'), 'utf8')).toBe('*\n');
  const disk = readdirSync(folder)
    .map((name) => readFileSync(join(folder, name), 'latin1'))
    .join('');
  expect(disk).toContain('My key is');
  expect(disk.toLowerCase()).not.toContain('a1b2a1b2');
});

test('processes that create and write one store at once lose nothing', async () => {
  const location = join(scratch(), 'store.db');
  const script = `
    import { openStore } from './dist/platform/store/open-store.js';
    const store = await openStore({ location: process.argv[1], blocking: true });
    for (let n = 0; n < 20; n++) await store.reflections.add({ input: 'Refund me' }, { text: process.pid + '/' + n });
    await store.close();`;
  const write = () => promisify(execFile)(process.execPath, ['--input-type=module', '-e', script, location]);
  await Promise.all(Array.from({ length: 5 }, write));
  expect(await (await scratchStore({ location })).reflections.latest(task, 1000)).toHaveLength(100);
});

test('a copy of the file alone is whole once the store is closed', async () => {
  const [location, copy] = ['store.db', 'copy.db'].map((name) => join(scratch(), name));
  const store = await openStore({ location, blocking: true });
  await store.lessons.add('kept', { rule: 'Look first.', evidence: [], author: 'person', status: 'active' });
  await store.close();
  copyFileSync(location, copy);
  expect(await (await scratchStore({ location: copy })).lessons.list()).toMatchObject([{ id: 'kept' }]);
});

test.each([true, false])('closing waits for the writes under way (blocking: %s)', async (blocking) => {
  const location = join(scratch(), 'store.db');
  const store = await openStore({ location, blocking });
  const writes = ['a', 'b'].map((text) => store.reflections.add(task, { text }));
  await setImmediate();
  await Promise.all([...writes, store.close()]);
  expect(await (await scratchStore({ location })).reflections.latest(task, 9)).toEqual([
    { text: 'a' },
    { text: 'b' },
  ]);
});

test.each([
  [storeError, 'EACCES', "EACCES: permission denied, open '/busy/malformed/store.db'", 'permissions'],
  [storeError, 'SQLITE_CORRUPT', 'database disk image is malformed', 'Restore a copy'],
  [storeError, 'SQLITE_IOERR', 'disk I/O error', 'local disk'],
  [postgresError, 'SELF_SIGNED_CERT_IN_CHAIN', 'self-signed certificate in certificate chain', 'sslrootcert'],
  [postgresError, '28000', 'no pg_hba.conf entry for host "10.0.0.7", no encryption', 'sslmode=verify-full'],
])("a driver's error gets its own fix: %#", (explain, code, message, fix) => {
  expect(explain('store', Object.assign(new Error(message), { code })).message).toContain(fix);
});
