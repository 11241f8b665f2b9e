// How long a hook with nothing to say takes beside an empty Node process, with 1,000 approved lessons.
// Run: npm run build && npx tsx bench/hook.ts [ROUNDS]
// Half of the lessons have a shell check. The figures in docs/results.md are medians of 21, on idle cores with Node 20.
// The first event after a write to the store rebuilds the cache, in about 300 ms. A check that reads the log also pays for that.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { LessonDraft } from '../src/core/lesson.js';
import { openStore } from '../src/platform/store/open-store.js';

const rounds = Number(process.argv[2] ?? 41);
const main = resolve('dist/cli/main.js');
const cwd = mkdtempSync(join(tmpdir(), 'unrepeat-hook-'));

const letters = (n: number): string =>
  String(n).replace(/\d/g, (digit) => 'bcdfghjklm'.charAt(Number(digit)));
const onShell = (stopWhen: string): Partial<LessonDraft> => ({ check: { tool: 'Bash', stopWhen } });

/** Half have a check on the shell. */
const kinds: ((name: string) => Partial<LessonDraft>)[] = [
  (name) => onShell(`runs(args.command, '${name} install')`),
  (name) => onShell(`runs(args.command, 'git ${name}') && !calls.exists(c, c.name == 'Read')`),
  (name) => onShell(`args.command.contains('--${name}')`),
  (name) => onShell(`args.command.matches('(^|[;&] *)${name}\\\\b')`),
  (name) => onShell(`runs(args.command, '${name}') || runs(args.command, 'npx ${name}')`),
  (name) => ({ check: { tool: 'Edit', stopWhen: `args.file_path.endsWith('${name}.lock')` } }),
  (name) => ({ check: { stopWhen: `reply.mentions('${name}')` } }),
  (name) => ({ afterError: { tool: 'Bash', says: `${name}: command not found` } }),
  (name) => ({ cues: [name] }),
  () => ({}),
];

async function fillStore(): Promise<void> {
  execFileSync('git', ['init', '--quiet'], { cwd });
  const store = await openStore({ location: join(cwd, '.unrepeat/store.db'), blocking: true });
  const common = { evidence: [], author: 'person', status: 'active' } as const;
  await store.lessons.add('pnpm', {
    ...common,
    rule: 'Use pnpm.',
    ...onShell("runs(args.command, 'npm i')"),
  });
  for (let n = 1; n < 1000; n++) {
    const name = `tool${letters(n)}x`;
    const rule = `Do not call ${name} directly. Go through its wrapper, which loads the right environment.`;
    await store.lessons.add(name, { ...common, rule, ...kinds[n % kinds.length]?.(name) });
  }
  await store.close();
}

const shell = (command: string): object => ({ tool_name: 'Bash', tool_input: { command } });
const events: Record<string, object> = {
  'session start': { hook_event_name: 'SessionStart', source: 'startup' },
  prompt: { hook_event_name: 'UserPromptSubmit', prompt: 'Why does the login page flicker on resize?' },
  'before a command': { hook_event_name: 'PreToolUse', ...shell('cd api && git status --short | head') },
  'before a near miss': { hook_event_name: 'PreToolUse', ...shell('npm run build') },
  // It holds a check's words, so that check is compiled and run.
  'before a mention': { hook_event_name: 'PreToolUse', ...shell('grep "npm i" README.md') },
  'before an edit': { hook_event_name: 'PreToolUse', tool_name: 'Edit', tool_input: { file_path: 'a.ts' } },
  'after a command': { hook_event_name: 'PostToolUse', ...shell('ls'), tool_response: 'a.ts\n'.repeat(500) },
  'after an error': { hook_event_name: 'PostToolUseFailure', ...shell('make'), error: 'Exit code 2' },
  'end of a turn': { hook_event_name: 'Stop', last_assistant_message: 'It is fixed.' },
  'session end': { hook_event_name: 'SessionEnd' },
};

function run(args: readonly string[], event: object = {}): { ms: number; said: string } {
  const input = JSON.stringify({ session_id: 'bench', cwd, ...event });
  const start = performance.now();
  // With no environment Node starts fastest, which makes the ratio hardest.
  const { stdout, stderr } = spawnSync(process.execPath, args, { input, env: { PATH: process.env.PATH } });
  return { ms: performance.now() - start, said: `${stdout}${stderr}` };
}

const hook = (event: object) => run([main, 'hook', 'claude-code'], event);
const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

await fillStore();
const first = hook({ hook_event_name: 'PreToolUse', ...shell('npm i') });
if (!first.said.includes('Use pnpm.')) throw new Error(`The lessons do not act: ${first.said}`);
console.log(`The first event after a change to the store, which stops a call: ${first.ms.toFixed(0)} ms`);

for (const [name, event] of Object.entries(events)) {
  // Taken in turns, so that a change in the machine's load falls on both.
  const pairs = Array.from({ length: rounds }, () => ({ empty: run(['-e', '']), own: hook(event) }));
  const spoken = pairs.find(({ own }) => own.said);
  if (spoken) throw new Error(`The hook had something to say at "${name}": ${spoken.own.said}`);
  const [empty, own] = [median(pairs.map(({ empty }) => empty.ms)), median(pairs.map(({ own }) => own.ms))];
  const times = `empty ${empty.toFixed(0)} ms, hook ${own.toFixed(0)} ms`;
  console.log(`${name.padEnd(20)} ${times}, ratio ${(own / empty).toFixed(2)} (target: at most 2.5)`);
}
rmSync(cwd, { recursive: true });
