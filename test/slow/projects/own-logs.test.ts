import { expect, onTestFinished, test } from 'vitest';
import { claudeLog, machine } from '../../support/coding-project.js';

function withLogs(folders: (at: (path: string) => string) => (string | [string, string[]])[]) {
  const box = machine();
  for (const name of ['shop', 'blog']) box.repository(name, { 'api/orders/pay.ts': '', 'api/b.ts': '' });
  box.git('shop', 'worktree add ../fix');
  for (const [at, entry] of folders(box.at).entries())
    box.write(`logs/${at}.jsonl`, typeof entry === 'string' ? claudeLog(entry) : claudeLog(...entry));
  const learn = async (folder: string, ...args: string[]) => box.run(folder, ['learn', '--json', ...args]);
  return { ...box, learn, logs: box.at('logs') };
}

test('a repository learns from its own logs and its worktrees’, and counts the others', async () => {
  const { learn, logs, at, run } = withLogs((at) => [
    ...['shop', 'shop/api', 'fix', 'shop/gone', 'blog', 'blog/api'].map(at),
    '/home/ann/old-game',
  ]);
  const { json } = await learn('fix/api', logs);
  expect(json).toMatchObject({ added: 4, trajectories: 4 });
  expect(json.skipped.map(({ reason }: { reason: string }) => reason.split(',')[0])).toEqual([
    `Left out 2 logs of ${at('blog')}`,
    'Left out 1 log of /home/ann/old-game',
  ]);
  expect((await learn('shop')).json.trajectories).toBe(4);
  expect((await run('blog', ['import', logs, '--json'])).json.trajectories).toBe(2);
});

test('a teammate’s clone is told by its name or by its files, beside other projects', async () => {
  const { learn, logs } = withLogs(() => [
    '/Users/ann/code/shop/.worktrees/1',
    'C:\\Users\\Cy\\shop',
    ['/home/bo/second-clone', ['api/a.ts', 'api/b.ts', 'api/orders/pay.ts']],
    ['/home/bo/game', ['api/a.ts', 'src/level/one.ts', 'src/level/two.ts']],
    '/Users/ann/code',
  ]);
  expect((await learn('shop', logs)).json.trajectories).toBe(3);
  expect((await learn('shop', logs, '--project', '/home/bo/game')).json.trajectories).toBe(4);
});

test('logs of one unknown project are taken, and a second one is not added to them', async () => {
  const { learn, logs } = withLogs(() => ['/home/ann/store', '/home/ann/game']);
  const both = await learn('shop', logs);
  expect(both).toMatchObject({ status: 1, stderr: expect.stringContaining('--project') });
  expect((await learn('shop', `${logs}/0.jsonl`)).json.trajectories).toBe(1);
  expect((await learn('shop', `${logs}/1.jsonl`)).status).toBe(1);
  expect((await learn('shop', logs)).json.trajectories).toBe(1);
});

test('outside a repository everything is stored, and one project is learned from', async () => {
  const { learn, logs } = withLogs(() => ['/home/ann/shop/api', '/home/ann/shop/api', '/home/ann/blog/api']);
  const largest = await learn('logs', logs);
  expect(largest.json).toMatchObject({ added: 3, trajectories: 2 });
  expect(largest.stderr).toContain('leaves out 1 log of /home/ann/blog/api');
  const named = await learn('logs', logs, '--agent', 'blog', '--project', '/home/ann/blog/api');
  expect(named.json.trajectories).toBe(1);
});

test('a log that is dropped on the UI meets the same test', async () => {
  const { learn, run, at } = withLogs(() => []);
  const server = run('shop', ['serve', '--port', '0', '--json']);
  onTestFinished(async () => {
    server.child.kill();
    await server;
  });
  const { url } = JSON.parse(await new Promise((done) => server.child.stdout.once('data', done)));
  const drop = async (folder: string) =>
    (await fetch(`${url}/api/files/log.jsonl`, { method: 'POST', body: claudeLog(folder) })).json();

  expect(await drop(at('fix'))).toMatchObject({ added: 1 });
  expect((await drop(at('blog'))).error.message).toContain(`Left out 1 log of ${at('blog')}`);
  expect(await drop('/home/ann/store')).toMatchObject({ added: 1 });
  expect((await drop('/home/ann/game')).error.message).toContain('Left out 1 log of /home/ann/game');
  expect((await learn('shop')).json.trajectories).toBe(2);
});
