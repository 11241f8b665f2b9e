import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { sql } from 'kysely';
import { fingerprint } from '../src/core/json.js';
import { seededRandom } from '../src/core/random.js';
import { isPostgres, openBackend } from '../src/platform/store/open-backend.js';

export interface Kill {
  command: string;
  afterMs: number;
  /** The database's own check passed, and no trace was left without its verdict. */
  sound: boolean;
  /** Run again, the commands left what an undisturbed run leaves. */
  same: boolean;
}

/** Gives how long the command took, or nothing if it was killed first. */
async function run(
  args: readonly string[],
  store: string,
  killAfterMs = 600_000,
): Promise<number | undefined> {
  const started = performance.now();
  const child = spawn(process.execPath, ['dist/cli/main.js', ...args, '--store', store], { stdio: 'ignore' });
  const timer = setTimeout(() => child.kill('SIGKILL'), killAfterMs);
  const [status] = await once(child, 'exit');
  clearTimeout(timer);
  if (status) throw new Error(`unrepeat ${args.join(' ')} ended with ${status}.`);
  return status === null ? undefined : performance.now() - started;
}

async function inspect(location: string): Promise<{ sound: boolean; content: string }> {
  const { read, close } = await openBackend({ location, blocking: true });
  const check = isPostgres(location) ? undefined : await sql<object>`pragma integrity_check`.execute(read);
  const bodies: string[][] = [];
  for (const table of ['traces', 'verdicts', 'diagnoses', 'failure_types', 'lesson_versions'] as const)
    bodies.push((await read.selectFrom(table).select('body').execute()).map(({ body }) => body).sort());
  await close();
  const isWhole = !check || Object.values(check.rows[0] ?? {})[0] === 'ok';
  return { sound: isWhole && bodies[0]?.length === bodies[1]?.length, content: fingerprint(bodies) };
}

/**
 * Kills `import` and `learn` in turn, each time in a new store, at a seeded moment after the time that
 * start-up takes. A command that ends before its kill does not count.
 */
export async function* kills(file: string, newStore: () => string, count: number): AsyncIterable<Kill> {
  const commands = [['import', file], ['learn']];
  const [random, clean] = [seededRandom(1), newStore()];
  const times: number[] = [];
  for (const args of [...commands, ['store', 'agents']]) times.push((await run(args, clean)) ?? 0);
  const { content } = await inspect(clean);

  for (let done = 0; done < count; ) {
    const [store, victim] = [newStore(), done % 2];
    const [args = [], whole = 0] = [commands[victim], times[victim]];
    const startUp = Math.min(times[2] ?? 0, whole / 2);
    for (const earlier of commands.slice(0, victim)) await run(earlier, store);
    const afterMs = Math.round(startUp + random() * (whole - startUp));
    const took = await run(args, store, afterMs);
    if (took !== undefined) {
      times[victim] = took;
      continue;
    }
    const { sound } = await inspect(store);
    for (const rest of commands.slice(victim)) await run(rest, store);
    yield { command: `${args[0]}`, afterMs, sound, same: (await inspect(store)).content === content };
    done++;
  }
}
