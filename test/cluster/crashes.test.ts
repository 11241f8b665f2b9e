import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { kills } from '../../bench/killing.js';
import { writeShortTraces } from '../../bench/short-traces.js';
import { collect, scratch, scratchStore } from '../support/scratch.js';
import { scratchPostgres } from '../support/services.js';

const run = promisify(execFile);

const writer = `
  import { openStore } from './dist/platform/store/open-store.js';
  const [location, me] = process.argv.slice(1);
  const store = await openStore({ location, blocking: true, lockWaitMs: 120_000 });
  await store.lessons.add('shared', { rule: 'Count.', evidence: [], author: 'person', status: 'active' });
  const trace = (id) => ({ source: { format: 'test', id }, trajectory: { task: { input: 'Hi' }, steps: [], output: '' } });
  for (let n = 0; n < 10; n++) {
    const name = me + '/' + n;
    const [, shared] = await store.traces.add([trace(name), trace('shared')]);
    await store.traces.judge(shared.id, 'check', { passed: false, judge: 'tool', feedback: name });
    await store.reflections.add({ input: 'Hi' }, { text: name });
  }
  for (let edited; !edited; ) {
    const [lesson] = await store.lessons.list();
    edited = await store.lessons.edit(lesson, { cues: [...(lesson.cues ?? []), me] })
      .catch((error) => (/has changed/.test(error.message) ? undefined : Promise.reject(error)));
  }
  await store.close();`;

describe.each([
  ['SQLite', () => join(scratch(), 'store.db')],
  ['PostgreSQL', scratchPostgres],
])('%s', (_, place) => {
  test('twenty processes that create and write one store at once lose nothing', async () => {
    const location = place();
    const names = Array.from({ length: 20 }, (_, at) => `${at}`);
    await Promise.all(
      names.map((me) => run(process.execPath, ['--input-type=module', '-e', writer, location, me])),
    );
    const store = await scratchStore({ location });
    const heads = await collect(store.traces.heads());
    expect(heads).toHaveLength(201);
    expect(heads.flatMap(({ verdicts }) => verdicts)).toHaveLength(200);
    expect(await store.reflections.latest({ input: 'Hi' }, 1000)).toHaveLength(200);
    const [lesson] = await store.lessons.list();
    expect([lesson.version, lesson.cues?.toSorted()]).toEqual([21, names.toSorted()]);
  });

  test('five kills of import and learn each leave a sound store that resumes', async () => {
    const file = join(scratch(), 'traces.jsonl');
    await writeShortTraces(file, 3000);
    const all = await collect(kills(file, place, 5));
    expect(all.map(({ sound, same }) => sound && same)).toEqual(Array(5).fill(true));
  });
});

test('a full disk is named, and the import goes on once there is room', async () => {
  const [disk, folder] = [scratch(), scratch()];
  await writeShortTraces(join(folder, 'traces.jsonl'), 3000);
  const script = `
    load() { "$0" dist/cli/main.js import "$2/traces.jsonl" --store "$1/store.db"; }
    head -c 16000000 /dev/zero > "$1/filler"
    load "$@"; echo "status $?"
    rm "$1/filler"
    load "$@"`;
  const small = ['--dev-bind', '/', '/', '--size', '20000000', '--tmpfs', disk];
  const { stdout, stderr } = await run('bwrap', [
    ...small,
    'sh',
    '-c',
    script,
    process.execPath,
    disk,
    folder,
  ]);
  expect(stderr).toMatch(/the disk is full\. Free some space/);
  expect(stdout).toMatch(/status 1\n.*[12]000 added, 0 updated, [12]000 already in the store/s);
});
