// The arms that change only an agent's instructions: none, the true rules, and two outside peers.
// Each learns through `serve --upstream local`, and then makes one attempt at each test task with our own actor.
// UPSTREAM may name another server, which must know the model as `local`.
// FILE is written as results come, in the form that bench/paired.ts reads. Run it again to go on.
// Usage: npm run build && npm ci --prefix bench/peers &&
//   npx tsx bench/peers/index.ts none|rules|ax|gepa FILE.json [test tasks = 60] [learning tokens = 200000]
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { benchmark } from '../../src/benchmarks/house-rules/index.js';
import { shop } from '../../src/benchmarks/house-rules/shop.js';
import { rate } from '../../src/cli/views/text.js';
import { started, stopped } from '../processes.js';
import { groundOf, type Peer } from './ground.js';

interface Arm extends Awaited<ReturnType<Peer>> {
  learningTokens: number;
  results: { task: string; checks: boolean[]; tokens: number }[];
}

const peers: Record<string, Peer> = {
  none: async ({ instructions }) => ({ instructions, notes: {} }),
  rules: async ({ instructions }) => ({
    instructions: [`${instructions}\n\nRules:`, ...shop.rules.map(({ text }) => text)].join('\n- '),
    notes: {},
  }),
  ax: async (ground) => (await import('./ax.js')).axPlaybook(ground),
  gepa: async (ground) => (await import('./gepa.js')).gepa(ground),
};

const [name = '', file = `${name}.json`, limit = '60', tokens = '200000'] = process.argv.slice(2);
const [peer, budget] = [peers[name], Number(tokens)];
if (!peer) throw new Error(`Name an arm: ${Object.keys(peers).join(', ')}.`);

const serve = `serve --upstream ${process.env.UPSTREAM ?? 'local'} --mode off --store :memory: --port 0 --json`;
const server = await started('dist/cli/main.js', ...serve.split(' '));
try {
  const ground = await groundOf(benchmark, `${server.url}/v1`, { budget, tasks: 80 });
  const arm: Arm = existsSync(file)
    ? JSON.parse(readFileSync(file, 'utf8'))
    : { ...(await peer(ground)), learningTokens: budget - ground.left(), results: [] };
  const save = (): void => writeFileSync(file, `${JSON.stringify(arm, null, 2)}\n`);
  save();
  const undone = ground.test
    .slice(0, Number(limit))
    .filter((id) => !arm.results.some(({ task }) => task === id));
  await Promise.all(
    undone.map(async (id) => {
      for (const { task, passed, tokens } of await ground.attempt([id], arm.instructions))
        arm.results.push({ task, checks: [passed], tokens });
      save();
    }),
  );
  const passed = arm.results.filter(({ checks }) => checks[0]).length;
  console.log(
    `${name}: ${rate(passed, arm.results.length)}, after ${arm.learningTokens} tokens of learning.`,
  );
} finally {
  await stopped(server);
}
