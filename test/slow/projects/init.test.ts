import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import Libsql from 'libsql';
import { expect, test } from 'vitest';
import { claudeLog, machine } from '../../support/coding-project.js';
import { atTerminal } from '../../support/typist.js';

const settings = '{\n  // ours\n  "permissions": { "allow": ["Bash(ls)"] }\n}\n';
const allHosts = ['--host', 'claude-code,codex,gemini,cursor,opencode'];

function shop() {
  const box = machine();
  const root = box.repository('shop', { '.claude/settings.json': settings });
  const dashed = (path: string) => path.replace(/[^a-z\d]/gi, '-');
  for (const name of ['a', 'b', 'c'])
    box.write(`home/.claude/projects/${dashed(root)}/${name}.jsonl`, claudeLog(root));
  const read = (path: string) => readFileSync(box.at(path), 'utf8');
  const tree = () =>
    readdirSync(root, { recursive: true, encoding: 'utf8' })
      .filter((path) => !path.startsWith('.unrepeat'))
      .map((path) => [path, statSync(join(root, path)).isFile() && read(`shop/${path}`)])
      .sort();
  const init = (...args: string[]) => box.run('shop', ['init', '--json', ...args]);
  return { ...box, root, dashed, read, tree, init };
}

test('with no terminal, or on a dry run, it changes nothing', async () => {
  const { init, tree, at } = shop();
  const before = tree();
  expect(await init()).toMatchObject({ status: 1, json: { changed: false } });
  const dry = await init('--dry-run', '--yes');
  expect(dry).toMatchObject({ status: 0, json: { hosts: [{ host: 'claude-code', logs: 3 }] } });
  expect(tree()).toEqual(before);
  expect(existsSync(at('shop/.unrepeat'))).toBe(false);
});

test('--yes approves nothing, a second run changes nothing, and an undo restores every byte', async () => {
  const { init, tree, root, git, at } = shop();
  const before = tree();
  const { json } = await init('--yes', ...allHosts);
  expect(json).toMatchObject({ added: 3, lessons: { active: 0 } });
  expect(json.lessons.candidate).toBeGreaterThan(0);
  const installed = tree();
  for (const [path, text] of installed)
    if (!`${path}`.startsWith('.git/')) expect(`${text}`).not.toContain(at(''));
  expect(git('shop', 'status --short')).not.toContain('.unrepeat');
  expect((await init('--yes')).json).toMatchObject({ added: 0, files: [] });
  await init('--undo', '--yes');
  const withoutIndex = (files: unknown[][]) => files.filter(([path]) => path !== '.git/index');
  expect(withoutIndex(tree())).toEqual(withoutIndex(before));
  expect(existsSync(join(root, '.unrepeat/store.db'))).toBe(true);
});

test('an undo keeps what the user has added since', async () => {
  const { init, read, write } = shop();
  await init('--yes');
  const edited = (text: string) => text.replace('"Bash(ls)"', '"Bash(ls)", "Read"');
  write('shop/.claude/settings.json', edited(read('shop/.claude/settings.json')));
  write('shop/.mcp.json', read('shop/.mcp.json').replace('"unrepeat": {', '"db": {},\n    "unrepeat": {'));
  await init('--undo', '--yes');
  expect(read('shop/.claude/settings.json')).toBe(edited(settings));
  expect(JSON.parse(read('shop/.mcp.json'))).toEqual({ mcpServers: { db: {} } });
});

test('the installed command stops a call in a worktree, and is silent for a teammate who lacks it', async () => {
  const { init, run, git, read, at, env } = shop();
  await init('--yes');
  await run('shop', [
    'lessons',
    'add',
    'Use pnpm.',
    '--check-tool',
    'Bash',
    '--stop-when',
    "args.command == 'yarn'",
  ]);
  for (const line of ['add .', 'commit -m hooks', 'worktree add ../fix', 'clone . ../mate'])
    git('shop', line);
  const [, command] = /"command": (".*")/.exec(read('fix/.claude/settings.json')) ?? [];
  function hook(folder: string) {
    const call = { tool_name: 'Bash', tool_input: { command: 'yarn' } };
    const input = JSON.stringify({
      hook_event_name: 'PreToolUse',
      session_id: 's',
      cwd: at(folder),
      ...call,
    });
    return spawnSync('sh', ['-c', JSON.parse(`${command}`)], {
      cwd: at(folder),
      env,
      input,
      encoding: 'utf8',
    });
  }
  expect(hook('fix/api').stdout).toMatch(/"deny".*Use pnpm/);
  expect(hook('mate/api')).toMatchObject({ status: 0, stdout: '', stderr: '' });

  // The teammate's own undo leaves what was committed.
  for (const args of [['--host', 'claude-code'], ['--undo']]) await run('mate', ['init', '--yes', ...args]);
  expect(git('mate', 'status --short')).toBe('');
});

test('a file that cannot be parsed, or that outside the project, stops it before any change', async () => {
  const { init, tree, write, at } = shop();
  write('shop/.gemini/settings.json', '{\n  "a": 1,,\n}');
  write('elsewhere/hooks.json', '{}');
  symlinkSync(at('elsewhere'), at('shop/.cursor'));
  const before = tree();
  const broken = await init('--yes', '--host', 'codex,gemini');
  expect(broken.stderr).toContain('.gemini/settings.json cannot be changed. It is not valid JSON at line 2.');
  expect((await init('--yes', '--host', 'cursor')).stderr).toContain('outside the project');
  expect(tree()).toEqual(before);
  expect(existsSync(at('shop/.unrepeat'))).toBe(false);
});

test('each agent’s logs are found where its variable puts them, and not those of a like-named project', async () => {
  const { run, write, repository, root, dashed, at } = shop();
  const other = repository('shop-admin');
  const database = new Libsql(at('moved.db'));
  database.exec('create table session (directory)');
  for (const [name, cwd] of Object.entries({ own: `${root}/api`, other })) {
    write(`claude/projects/${dashed(root)}/${name}.jsonl`, claudeLog(cwd));
    write(`codex/sessions/2026/01/02/rollout-${name}.jsonl`, JSON.stringify({ payload: { cwd } }));
    write(`gemini/.gemini/tmp/${name}/.project_root`, cwd);
    write(`gemini/.gemini/tmp/${name}/chats/session-1.jsonl`);
    write(`cursor/projects/${dashed(cwd).slice(1)}/agent-transcripts/1/1.jsonl`);
    database.prepare('insert into session values (?)').run([cwd]);
  }
  database.close();
  write(`gemini/.gemini/tmp/${createHash('sha256').update(root).digest('hex')}/chats/session-0.json`);
  write('data/opencode/log');
  const { json } = await run('shop', ['init', '--dry-run', '--json'], {
    CLAUDE_CONFIG_DIR: at('claude'),
    CODEX_HOME: at('codex'),
    GEMINI_CLI_HOME: at('gemini'),
    CURSOR_DATA_DIR: at('cursor'),
    XDG_DATA_HOME: at('data'),
    OPENCODE_DB: at('moved.db'),
  });
  expect(json.hosts.map(({ logs }: { logs: number }) => logs)).toEqual([1, 1, 2, 1, 1]);
});

test('at a terminal it asks first, and approves the lesson that it has shown with its evidence', async () => {
  const { root, env, run, at } = shop();
  const type = (answers: string) => atTerminal(['init'], answers, { cwd: root, env });
  expect(type('')).toContain('Nothing was changed.');
  expect(existsSync(at('shop/.unrepeat'))).toBe(false);
  const screens = type('y,maybe,y');
  for (const text of ['Lesson 1 of', 'Agent: npm install', 'would have stopped 3 that failed'])
    expect(screens).toContain(text);
  const { json } = await run('shop', ['lessons', 'export', '--json']);
  expect(json.lessons).toMatchObject([{ text: expect.stringContaining('pnpm') }]);
  for (const args of [
    ['lessons', 'list'],
    ['show', json.lessons[0].id],
  ])
    expect((await run('shop', args)).stdout).toMatch(/The mistake occurred in 3 of 3/);
});
