import { appendFileSync, cpSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { servedModel, unrepeat } from '../../support/cli.js';
import { scratch } from '../../support/scratch.js';

const config = 'unrepeat.config.json';

async function project() {
  const model = await servedModel(() => 'Canberra');
  const settings = { model: 'compatible:theirs', baseUrl: model.url };
  const folder = scratch({
    [config]: JSON.stringify(settings),
    'tasks.csv': 'input,expected\nCapital?,Canberra\n',
  });
  const env = { HOME: scratch(), XDG_CONFIG_HOME: '', UNREPEAT_API_KEY: 'mine' };
  const command = (args: string[], cwd = folder) => unrepeat(cwd, args, { env });
  const run = async (cwd = folder) => (await command(['run', 'tasks.csv'], cwd)).status;
  return { model, folder, env, command, run };
}

test('plain `learn` sends nothing to the server of a file that was merely found', async () => {
  const { model, folder, command } = await project();
  const { status, stderr } = await command(['learn', resolve('examples/house-rules/runs.jsonl')]);
  expect([status, model.requests.length]).toEqual([2, 0]);
  expect(stderr).toMatch(/"model".*"baseUrl".*`unrepeat trust`/);
  expect(readdirSync(folder).sort()).toEqual(['tasks.csv', config]);
});

test('trust holds until it is revoked or the file changes, and is kept outside the folder', async () => {
  const { model, folder, env, command, run } = await project();
  expect((await command(['trust', '--json'])).json).toEqual({ path: join(folder, config), trusted: true });
  expect(readdirSync(folder).sort()).toEqual(['tasks.csv', config]);
  expect(readdirSync(join(env.HOME, '.config/unrepeat/trusted'))).toHaveLength(1);
  expect(await run()).toBe(0);
  expect(model.envelopes[0].headers.authorization).toBe('Bearer mine');

  expect((await command(['trust', '--revoke'])).stdout).toContain('no longer trusted');
  expect(await run()).toBe(2);
  await command(['trust']);
  appendFileSync(join(folder, config), ' ');
  expect(await run()).toBe(2);
});

test('a copy of a trusted folder, and a link to a trusted file, are not trusted', async () => {
  const { folder, command, run } = await project();
  await command(['trust']);
  const [copy, linking] = [scratch(), scratch()];
  cpSync(folder, copy, { recursive: true });
  cpSync(join(folder, 'tasks.csv'), join(linking, 'tasks.csv'));
  symlinkSync(join(folder, config), join(linking, config));
  expect([await run(copy), await run(linking)]).toEqual([2, 2]);
});

test('a folder cannot bring its own trust through a relative XDG_CONFIG_HOME', async () => {
  const { folder, env } = await project();
  await unrepeat(folder, ['trust'], { env: { ...env, XDG_CONFIG_HOME: join(folder, 'own') } });
  const { status } = await unrepeat(folder, ['run', 'tasks.csv'], {
    env: { ...env, XDG_CONFIG_HOME: 'own' },
  });
  expect(status).toBe(2);
});

test('a store behind a link needs trust, and `trust` itself is not stopped by it', async () => {
  const [folder, outside] = [scratch({ [config]: '{ "store": "data/in/store.db" }' }), scratch()];
  mkdirSync(join(folder, 'data'));
  symlinkSync(outside, join(folder, 'data/in'));
  const env = { HOME: scratch(), XDG_CONFIG_HOME: '' };
  expect((await unrepeat(folder, ['store', 'agents'], { env })).stderr).toContain('outside this folder');
  expect(readdirSync(outside)).toEqual([]);
  await unrepeat(folder, ['trust'], { env });
  expect((await unrepeat(folder, ['store', 'agents'], { env })).status).toBe(0);
});

test('a command names the real host on standard error before its first call', async () => {
  let said = '';
  let saidFirst = '';
  const model = await servedModel(() => {
    saidFirst ||= said;
    return 'Canberra';
  });
  const folder = scratch({ 'tasks.csv': 'input,expected\nCapital?,Canberra\n' });
  const env = { OPENAI_BASE_URL: model.url, OPENAI_API_KEY: 'mine' };
  const running = unrepeat(folder, ['run', 'tasks.csv', '--model', 'openai:small', '--json'], { env });
  running.child.stderr.on('data', (text) => (said += text));
  expect((await running).json.passed).toBe(1);
  expect(saidFirst).toContain(`goes to openai:small at ${new URL(model.url).origin}.`);
});
