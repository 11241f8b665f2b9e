import { UnrepeatError } from '../../../core/errors.js';
import type { Scope } from '../../../core/scope.js';
import { isList, nameOf, textOf } from '../../../traces/values.js';
import { textActions } from '../../actors/text-actions.js';
import { withExample } from '../../actors/worked-example.js';
import type { Benchmark, Problem } from '../benchmark.js';
import { reactUntil } from '../react-until.js';
import { startEngine } from './engine.js';
import { type Game, games, idIn } from './games.js';
import { openRoom, type Progress, play, verdictOn, victory } from './room.js';

/** The room and the task are made up. It stops short of putting the thing down, which game files word in two ways. */
const example = [
  'You are in the middle of a room. Looking quickly around you, you see a locker 1, a sinkbasin 1, a stool 1, and a workbench 1.\n\nYour task is to: fetch a clean brush.',
  'Thought: I must find a brush, take it, and clean it at the sinkbasin. The workbench is the likeliest place.\nAction: act[go to workbench 1]',
  'Observation: On the workbench 1, you see a chisel 1.',
  'Thought: It is not here. I will try the locker.\nAction: act[go to locker 1]',
  'Observation: The locker 1 is closed.',
  'Action: act[open locker 1]',
  'Observation: You open the locker 1. The locker 1 is open. In it, you see a brush 2.',
  'Action: act[take brush 2 from locker 1]',
  'Observation: You pick up the brush 2 from the locker 1.',
  'Thought: I have it. Now to clean it.\nAction: act[go to sinkbasin 1]',
  'Observation: On the sinkbasin 1, you see nothing.',
  'Action: act[clean brush 2 with sinkbasin 1]',
];

const openings = new WeakMap<Game, string>();

/** Household tasks as text games (Shridhar et al., 2021), with the Reflexion paper's limits on an attempt. */
export const alfworld: Benchmark = {
  name: 'alfworld',
  splits: ['test'],
  // No runs are recorded, so every attempt is taken to reach its limit.
  usual: { reply: 30, calls: 29, result: 35 },

  problems: async (_split, setup) =>
    (await games(setup)).map(
      (game): Problem => ({
        task: { id: game.id, input: game.goal },
        opening: (scope) => openingOf(game, scope),
        environment: (_task, scope) => openRoom(game, scope),
        check: async (_trajectory, { state }) => verdictOn(state as Progress),
      }),
    ),

  actor: (models) =>
    reactUntil(({ text }) => text.endsWith(victory), {
      model: textActions(withExample(models('actor'), example)),
      maxTokens: 150,
    }),

  async recorded(record, context) {
    const name = nameOf(record.game, record.gamefile, record.task_id, record.task, record.id);
    const commands = record.commands ?? record.actions;
    if (!name || !isList(commands))
      throw new UnrepeatError(
        `${context.place} is not a played game. It needs a "game" and a list of "commands".`,
      );
    const all = await games(context);
    const game = all.find(({ id }) => id === idIn(name));
    if (!game)
      throw new UnrepeatError(
        `${context.place} plays "${name}", which is not an alfworld game. Its ids look like ${all[0]?.id}.`,
      );
    return [
      { task: game.id, output: '', grade: (_trajectory, scope) => play(game, commands.map(textOf), scope) },
    ];
  },
};

async function openingOf(game: Game, scope: Scope): Promise<string> {
  const known = openings.get(game);
  if (known) return known;
  const { opening, close } = await startEngine(game, scope);
  close();
  openings.set(game, opening);
  return opening;
}
