// The engine's planner plays each game through our actor, scene and check.
// Run: npx tsx bench/alfworld-expert.ts DATA [GAMES]

import { toScope } from '../src/core/scope.js';
import { startEngine } from '../src/lab/benchmarks/alfworld/engine.js';
import { games } from '../src/lab/benchmarks/alfworld/games.js';
import { alfworld } from '../src/lab/benchmarks/alfworld/index.js';
import { retry } from '../src/lab/strategies/retry.js';
import { scriptedModel } from '../src/platform/models/scripted.js';

const [data, limit] = process.argv.slice(2);
const setup = { data, scope: toScope(), models: () => scriptedModel([]) };
const problems = await alfworld.problems('test', setup);
const chosen = (await games(setup)).slice(0, limit ? Number(limit) : undefined);
const wins: number[] = [];
for (const [at, game] of chosen.entries()) {
  const { opening, plan, close } = await startEngine(game, setup.scope, { plan: true });
  close();
  const expert = scriptedModel([...plan.map((command) => `Action: act[${command}]`), 'Action: finish[]']);
  const { environment, check: evaluator } = problems[at] as (typeof problems)[number];
  const solve = retry({ actor: alfworld.actor(() => expert), environment, evaluator, maxTrials: 1 });
  const { verdict } = await solve({ id: game.id, input: opening });
  if (verdict.passed) wins.push(plan.length);
  console.error(verdict.passed ? 'won ' : 'lost', plan.length, game.id);
}
console.log(
  `Won ${wins.length} of ${chosen.length} games, in ${Math.min(...wins)} to ${Math.max(...wins)} commands.`,
);
