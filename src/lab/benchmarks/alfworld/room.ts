import type { Scene } from '../../../core/scene.js';
import type { Scope } from '../../../core/scope.js';
import type { Verdict } from '../../../core/trial.js';
import { type Engine, startEngine } from './engine.js';
import type { Game } from './games.js';

/** ALFWorld's own limit. It ends a game there too, which is why "ended" must never be read as "won". */
const mostCommands = 50;

/** Ends the observation that wins. */
export const victory = 'The task is done.';

export interface Progress {
  won: boolean;
  commands: number;
}

const guide = ({
  putting,
}: Game): string => `You are in a house, and carry out a task by giving one command at a time.
The commands: go to Y, open Y, close Y, take X from Y, ${putting}, clean X with Y, heat X with Y, cool X with Y, use X, examine X, inventory, look.
Name a thing with its number, as in "drawer 2". You can carry one thing, and must be at a place to use it. "Nothing happens." means that the command was not possible.
You will be told when the task is done. Go on until then.`;

/** The engine starts at the first command. */
export function openRoom(game: Game, scope: Scope): Scene {
  let engine: Promise<Engine> | undefined;
  const progress: Progress = { won: false, commands: 0 };
  return {
    instructions: guide(game),
    tools: [
      {
        name: 'act',
        description: 'Give one command.',
        parameters: { type: 'object', properties: { command: { type: 'string' } }, required: ['command'] },
        effect: 'write',
        async run({ command }) {
          if (typeof command !== 'string') throw new Error('Give the command as a string.');
          if (progress.won || progress.commands >= mostCommands) throw new Error('The game is over.');
          progress.commands++;
          engine ??= startEngine(game, scope);
          const started = await engine;
          const { text, won } = await started.send(command);
          progress.won ||= won;
          return won ? `${text} ${victory}` : text;
        },
      },
    ],
    state: () => ({ ...progress }),
    close: () =>
      engine?.then(
        ({ close }) => close(),
        () => {},
      ),
  };
}

/** The game tells only whether its goal holds. */
export function verdictOn({ won, commands }: Progress): Verdict {
  if (won) return { passed: true, judge: 'oracle' };
  return { passed: false, judge: 'oracle', feedback: `The task was not done after ${commands} commands.` };
}

export async function play(game: Game, commands: readonly string[], scope: Scope): Promise<Verdict> {
  const { tools, state, close } = openRoom(game, scope);
  try {
    for (const command of commands.slice(0, mostCommands)) {
      if (`${await tools[0]?.run({ command }, scope)}`.endsWith(victory)) break;
    }
    return verdictOn(state?.() as Progress);
  } finally {
    await close?.();
  }
}
