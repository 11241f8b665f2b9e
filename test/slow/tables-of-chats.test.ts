import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { unrepeat } from '../support/cli.js';
import { scratch } from '../support/scratch.js';
import { scratchServer } from '../support/serving.js';

const columnData = [
  { name: 'question', data: ['Hi', 'Help'] },
  { name: 'answer', data: ['Hello', 'No'] },
];
const parquet = Buffer.from(parquetWriteBuffer({ columnData }));

test('Parquet is read from standard input and from an upload', async () => {
  const folder = scratch();
  const piped = await unrepeat(folder, ['import', '-', '--store', 'a.db', '--json'], {
    input: parquet as never,
  });
  expect(piped.json).toMatchObject({ trajectories: 2, skipped: [] });
  const { url } = await scratchServer({ memory: { store: `${folder}/b.db` } });
  const uploaded = await fetch(`${url}/api/files/chats.parquet`, { method: 'POST', body: parquet });
  expect(await uploaded.json()).toMatchObject({ trajectories: 2, skipped: [] });
});

test('a table is refused with its columns, and read once --columns maps them', async () => {
  const folder = scratch({ 'a.csv': 'ref,party,words\n1,user,Hi\n1,bot,Yo', 'notes.md': 'Hello' });
  const command = ['import', 'a.csv', '--store', '.unrepeat/a.db'];
  expect(await unrepeat(folder, command)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('ref, party, words'),
  });
  const mapped = await unrepeat(folder, [...command.with(1, '.'), '--columns', 'role=party, text=words']);
  expect(mapped.stdout).toMatch(/^Read 1 run: 1 user message.*Did not read 1 other file:\n {2}notes\.md/s);
});
