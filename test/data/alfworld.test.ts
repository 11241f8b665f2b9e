import { resolve } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { toScope } from '../../src/core/scope.js';
import { startEngine } from '../../src/lab/benchmarks/alfworld/engine.js';
import { type Game, games, idIn } from '../../src/lab/benchmarks/alfworld/games.js';
import { recordsIn } from '../../src/lab/benchmarks/data-file.js';
import { run } from '../../src/lab/run/index.js';
import { score } from '../../src/lab/score/index.js';
import { scriptedModel } from '../../src/platform/models/scripted.js';
import { collect, scratch, scratchStore } from '../support/scratch.js';

const data = resolve('../shared/data');
const scope = toScope();
const all = await games({ data, scope, models: () => scriptedModel([]) });
const [first] = all as [Game];
const published = new Map(
  (await collect(recordsIn(`${data}/alfworld/alfworld_tasks_suffix.json`))).map(({ record }) => [
    idIn(`${record.gamefile}`),
    `${record.goal}`.replace(/___\d+$/, ''),
  ]),
);

async function expert(game: Game) {
  const { opening, plan, close } = await startEngine(game, scope, { plan: true });
  close();
  expect(opening).toBe(published.get(game.id));
  return plan;
}

async function passes(played: { game: string; commands: readonly string[] }[]) {
  const files = [`${scratch({ 'played.json': JSON.stringify(played) })}/played.json`];
  return (await score({ benchmark: 'alfworld', data, files, concurrency: 2 }, scope)).results.map(
    ({ passed }) => passed,
  );
}

async function runFirst(commandAt: (number: number) => string | undefined) {
  const store = await scratchStore();
  const model = scriptedModel(() => `Action: act[${commandAt(model.requests.length - 1)}]`);
  const settings = {
    tasks: 'alfworld',
    data,
    limit: 1,
    method: 'single',
    trials: 1,
    recall: 'none',
    model,
  } as const;
  const report = await run(store, settings, scope);
  return { report, model, trajectory: (await collect(store.traces.read()))[0]?.trajectory };
}

it('has the 134 games of the Reflexion paper', () => {
  expect(all.map(({ id }) => id).sort()).toEqual([...published.keys()].sort());
  expect(all).toHaveLength(134);
});

it("lets the engine's expert win a game of each kind", async () => {
  const kinds = new Map(all.map((game) => [game.id.split('-')[0], game]));
  const played = [];
  for (const game of kinds.values()) played.push({ game: game.id, commands: await expert(game) });
  expect(await passes(played)).toEqual(Array(6).fill(true));
});

it('ends an attempt at the win', async () => {
  const plan = await expert(first);
  const { report, model, trajectory } = await runFirst((number) => plan[number]);
  expect([report.passed, model.requests.length]).toEqual([1, plan.length]);
  expect(trajectory?.task.input).toBe(published.get(first.id));
  expect(trajectory?.steps.at(-1)?.text).toMatch(/The task is done\.$/);
});

it("counts no time-out as a win, at the actor's limit or the game's", async () => {
  const { report, trajectory } = await runFirst((number) => (number % 2 ? 'look' : 'inventory'));
  expect([report.passed, report.errors, trajectory?.ending]).toEqual([0, 0, 'step-limit']);

  const plan = await expert(first);
  const after = (wasted: number) => ({ game: first.id, commands: [...Array(wasted).fill('dance'), ...plan] });
  expect(await passes([after(50 - plan.length), after(51 - plan.length)])).toEqual([true, false]);
});

it('gives no verdict when the engine hangs or cannot start', async () => {
  await expect(startEngine(first, scope, { patienceMs: 1 })).rejects.toThrow(/gave no answer/);
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('UNREPEAT_PYTHON', `${scratch()}/python`);
  const { report } = await runFirst(() => 'look');
  expect(report.results).toMatchObject([
    { passed: null, error: expect.stringMatching(/engine stopped.*ENOENT/s) },
  ]);
});
