import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { newestFormat } from '../../../../src/attach/hooks/cache/rebuild.js';
import { answerTo } from '../../../../src/attach/hooks/index.js';
import { lessonsThatStopped } from '../../../../src/core/hook-note.js';
import { hookFiringsIn } from '../../../../src/platform/store/hook-firings.js';
import { sqliteMigrations } from '../../../../src/platform/store/sqlite/open.js';
import { checkRecords } from '../../../../src/prove/live/check-records.js';
import { beforeCommand, claudeLog, git, hookedProject, usePnpm } from '../../../support/hooked-project.js';
import { scratch } from '../../../support/scratch.js';

/** The text of the answer, or an empty one. */
async function said(cwd: string, event: object): Promise<string> {
  const answer = Object(await answerTo('claude-code', { session_id: 'one', cwd, ...event }));
  const { permissionDecisionReason, additionalContext } = answer.hookSpecificOutput ?? {};
  return permissionDecisionReason ?? additionalContext ?? answer.reason ?? answer.systemMessage ?? '';
}
const prompted = (prompt: string, more = {}) => ({ hook_event_name: 'UserPromptSubmit', prompt, ...more });
const install = beforeCommand('npm install');

describe('a check', () => {
  test('stops a call until the agent insists, and again once the user has spoken', async () => {
    const { cwd, store } = await hookedProject();
    expect(lessonsThatStopped(await said(cwd, install))).toEqual(['pnpm']);
    const reworded = { tool_input: { command: 'npm install', description: 'It is needed' } };
    expect(await said(cwd, { ...install, ...reworded })).toBe('');
    await said(cwd, prompted('<task-notification>Done.</task-notification>'));
    expect(await said(cwd, install)).toBe('');
    await said(cwd, prompted('Go on.'));
    expect(await said(cwd, install)).toContain('pnpm.');
    expect(hookFiringsIn(store.folder)).toMatchObject(
      ['stopped', 'overridden', 'stopped'].map((outcome) => ({
        session: 'one',
        lesson: 'pnpm',
        version: 1,
        outcome,
      })),
    );
    expect(await checkRecords(store)).toMatchObject([{ id: 'pnpm', stopped: 2, overridden: 1 }]);
  });

  test('stops another command, another session and a sub-agent afresh, and no mention of the command', async () => {
    const { cwd } = await hookedProject();
    for (const event of [
      install,
      beforeCommand('npm install a'),
      { ...install, session_id: '../two' },
      { ...install, agent_id: 'a1' },
    ])
      expect(await said(cwd, event)).toContain('pnpm.');
    expect(await said(cwd, beforeCommand('grep "npm install" README.md'))).toBe('');
  });

  test('that cannot judge or does not compile lets the call pass, and hinders no other', async () => {
    const on = (stopWhen: string) => ({ check: { tool: 'Bash', stopWhen } });
    const { cwd } = await hookedProject({
      missing: on('args.size > 1'),
      broken: on('args.('),
      unknown: on('no(args)'),
      pnpm: usePnpm,
    });
    expect(await said(cwd, beforeCommand('ls'))).toBe('');
    expect(lessonsThatStopped(await said(cwd, install))).toEqual(['pnpm']);
  });

  test('reads earlier calls from the log, less those that have not run, and passes where there is no log', async () => {
    const stopWhen =
      "runs(args.command, 'git commit') && !calls.exists(c, c.name == 'shell' && runs(c.args.command, 'make test'))";
    const { cwd } = await hookedProject({ tested: { check: { tool: 'shell', stopWhen } } });
    const commit = 'make test; git commit';
    const after = (session_id: string, commands?: Parameters<typeof claudeLog>[1]) => {
      const transcript_path = join(cwd, `${session_id}.jsonl`);
      if (commands) writeFileSync(transcript_path, claudeLog({ cwd }, commands));
      return said(cwd, beforeCommand(commit, { session_id, transcript_path, tool_use_id: 'c1' }));
    };
    expect(await after('ran', [['make test', 'ok'], [commit]])).toBe('');
    expect(await after('not', [['ls', 'a'], [commit]])).toContain('tested');
    expect(await after('stopped', [['make test', '[unrepeat check: lesson x]', true]])).toContain('tested');
    expect(await after('none')).toBe('');
  });

  test("that looks for one host's tool does not run in another, which lacks it", async () => {
    const check = { tool: 'Edit', stopWhen: "!calls.exists(c, c.name == 'Read')" };
    const { cwd } = await hookedProject({ unread: { check } });
    const transcript_path = join(cwd, 'log.jsonl');
    writeFileSync(transcript_path, claudeLog({ cwd }, [['cat a', 'a']]));
    const before = (tool_name: string, tool_input: object) =>
      said(cwd, beforeCommand('', { transcript_path, tool_name, tool_input }));
    expect(await before('Edit', { file_path: 'a' })).toContain('unread');
    expect(await before('replace', { file_path: 'a' })).toBe('');
    expect(await before('apply_patch', { command: '*** Update File: a\n+b' })).toBe('');
  });

  test('with no tool sends the agent back once, and records that it ended all the same', async () => {
    const { cwd, store } = await hookedProject({ done: { check: { stopWhen: "reply.contains('TODO')" } } });
    const stop = { hook_event_name: 'Stop', last_assistant_message: 'One TODO is left.' };
    expect(await said(cwd, { ...stop, stop_hook_active: true })).toBe('');
    const reason = await said(cwd, stop);
    expect(reason).toContain('done');
    await said(cwd, prompted(reason));
    expect(await said(cwd, { ...stop, stop_hook_active: true })).toBe('');
    expect(hookFiringsIn(store.folder).map(({ outcome }) => outcome)).toEqual(['stopped', 'overridden']);
  });
});

test('a prompt gets the approved lessons that fit it, once a session and again after a compaction', async () => {
  const { cwd } = await hookedProject({
    always: { rule: 'Write in British English.', always: true },
    cued: { rule: 'Bump the schema number.', cues: ['database migration'] },
    worded: { rule: 'Use the staging bucket for uploads.' },
    candidate: { rule: 'Uploads are slow.', status: 'candidate' },
    pnpm: usePnpm,
  });
  const lessonsFor = async (prompt: string, more = {}) =>
    (await said(cwd, prompted(prompt, more))).match(/(?<=^- )\w+/gm);
  expect(await lessonsFor('Use pnpm to install the database driver')).toEqual(['Write']);
  expect(await lessonsFor('Write migrations for the database, and fix the upload')).toEqual(['Bump', 'Use']);
  expect(await lessonsFor('The upload still fails')).toBeNull();
  expect(await lessonsFor('The upload still fails', { session_id: 'two' })).toEqual(['Write', 'Use']);
  await said(cwd, { hook_event_name: 'SessionStart', source: 'compact' });
  expect(await lessonsFor('The upload still fails')).toEqual(['Write', 'Use']);
});

describe('the store', () => {
  test('is read up to the newest format', () => {
    expect(newestFormat).toBe(sqliteMigrations.length);
  });

  test('is cached, and yet an approval, an edit and a retirement act at the next event', async () => {
    const { cwd, store, location } = await hookedProject({ pnpm: { ...usePnpm, status: 'candidate' } });
    const cache = `${location}-hooks`;
    let sessions = 0;
    const next = () => said(cwd, { ...install, session_id: `${sessions++}` });
    const isCached = async () => {
      const before = statSync(cache, { throwIfNoEntry: false })?.ctimeMs;
      await next();
      return before !== undefined && before === statSync(cache).ctimeMs;
    };
    for (const [change, text] of [
      [{ status: 'active' }, /pnpm\./],
      [{ rule: 'Use yarn.' }, /yarn/],
      [{ status: 'retired' }, /^$/],
    ] as const) {
      await expect.poll(isCached).toBe(true);
      await store.lessons.edit((await store.lessons.list())[0]!, change);
      expect(await next()).toMatch(text);
    }
    await expect.poll(isCached).toBe(true);
    await store.upkeep.scrub();
    expect(existsSync(cache)).toBe(false);
  });

  test('is that of the project, from a subfolder or a worktree, and of no project inside or beside it', async () => {
    const { cwd } = await hookedProject();
    const [inner, worktree, other] = [join(cwd, 'vendor/lib'), join(scratch(), 'branch'), scratch()];
    mkdirSync(inner, { recursive: true });
    git(inner, 'init');
    git(cwd, 'commit', '--allow-empty', '-m', 'First');
    git(cwd, 'worktree', 'add', worktree);
    for (const folder of [join(cwd, 'vendor'), worktree])
      expect(await said(folder, { ...install, session_id: folder })).toContain('pnpm.');
    for (const folder of [inner, other]) {
      expect(await said(folder, install)).toBe('');
      await said(folder, { hook_event_name: 'SessionEnd', transcript_path: import.meta.filename });
      expect(readdirSync(folder).filter((name) => name !== '.git')).toEqual([]);
    }
  });

  test('does not act where it came with a clone, a link or an archive, and the person is told', async () => {
    const { cwd, store } = await hookedProject();
    await store.close();
    await expect
      .poll(
        async () => (await said(cwd, install)) === '' && existsSync(join(cwd, '.unrepeat/store.db-hooks')),
      )
      .toBe(true);
    const [clone, linked, archive] = [scratch(), scratch(), scratch()];
    git(cwd, 'add', '--force', '.unrepeat');
    git(cwd, 'commit', '-m', 'Add the store');
    git(cwd, 'clone', '.', clone);
    chmodSync(join(clone, '.unrepeat/store.db'), 0o600);
    git(linked, 'init');
    symlinkSync(join(cwd, '.unrepeat'), join(linked, '.unrepeat'));
    git(linked, 'add', '.unrepeat');
    cpSync(join(cwd, '.unrepeat'), join(archive, '.unrepeat'), { recursive: true });
    chmodSync(join(archive, '.unrepeat/store.db'), 0o644);
    for (const folder of [clone, linked, archive]) {
      expect(await said(folder, { ...install, session_id: folder })).toBe('');
      expect(await said(folder, { hook_event_name: 'SessionStart' })).toContain('hooks ignore the store');
    }
    git(clone, 'rm', '-r', '--cached', '.unrepeat');
    expect(await said(clone, { ...install, session_id: 'own' })).toContain('pnpm.');
  });

  test('takes nothing from a committed lesson file that awaits trust, and the person is told', async () => {
    const cwd = scratch({ 'unrepeat.lessons.jsonl': JSON.stringify({ ...usePnpm, status: 'active' }) });
    expect(await said(cwd, install)).toBe('');
    expect(await said(cwd, { hook_event_name: 'SessionStart' })).toContain('unrepeat trust');
    expect(readdirSync(cwd)).toEqual(['unrepeat.lessons.jsonl']);
  });
});
