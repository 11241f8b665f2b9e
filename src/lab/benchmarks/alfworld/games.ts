import { glob } from 'tinyglobby';
import { z } from 'zod';
import { fingerprint, type JsonObject } from '../../../core/json.js';
import type { Setup } from '../benchmark.js';
import { type DataFile, foundIn, MissingData, oncePerJob, onGitHub, rowsOf } from '../data-file.js';

export interface Game {
  /** Its two folders, such as `pick_and_place_simple-Vase-None-Safe-219/trial_T20190908_205221_748352`. */
  id: string;
  goal: string;
  /** The command that puts something down, which newer game files word differently. */
  putting: string;
  content: JsonObject;
}

const split = 'valid_unseen';

/** The authors publish the games only as an archive with no checksum. ExpeL's repository has each by itself. */
const list: DataFile = {
  path: 'alfworld/alfworld_tasks_suffix.json',
  official: onGitHub(
    'LeapLabTHU/ExpeL',
    'e41ec9a24823e7b560c561ab191441b56d9bcefc',
    'data/alfworld/alfworld_tasks_suffix.json',
    '16da9ca98102e29df16d3940a8f5fbc6c0e577ce6469b48ac5d17d8240c75e1a',
  ),
};

function fileOf(id: string): DataFile {
  const path = `alfworld/json_2.1.1/${split}/${id}/game.tw-pddl`;
  return {
    path: `alfworld/${split}/${id}/game.tw-pddl`,
    others: [path],
    official: onGitHub('LeapLabTHU/ExpeL', 'e9fa78bde2633e43d09ec9328157e60c4de7607f', `data/${path}`),
  };
}

const content = z.object({
  pddl_domain: z.string(),
  pddl_problem: z.string(),
  grammar: z.string(),
  solvable: z.boolean().default(true),
});

export const idIn = (path: string): string =>
  path
    .split(/[\\/]/)
    .filter((part) => part && !part.startsWith('game.tw-pddl'))
    .slice(-2)
    .join('/');

/** The solvable unseen games, in an order that mixes their six kinds. */
export const games = oncePerJob(async (setup): Promise<Game[]> => {
  const all: Game[] = [];
  for (const id of (await idsOf(setup)).sort((a, b) => (fingerprint(a) < fingerprint(b) ? -1 : 1))) {
    const [game] = await rowsOf(fileOf(id), content, setup);
    if (!game?.solvable) continue;
    const goal = /Your task is to: [^"]*/.exec(game.grammar)?.[0] ?? id;
    const putting = game.grammar.includes('"move {o} to {r}"') ? 'move X to Y' : 'put X in/on Y';
    all.push({ id, goal, putting, content: game });
  }
  return all;
});

async function idsOf(setup: Setup): Promise<string[]> {
  const { data } = setup;
  if (!data)
    return (await rowsOf(list, z.object({ gamefile: z.string() }), setup)).map(({ gamefile }) =>
      idIn(gamefile),
    );
  const cwd = foundIn(data, [`alfworld/${split}`, `alfworld/json_2.1.1/${split}`]) ?? data;
  // As in ALFWorld's own loader, games that need slicing or a movable receptacle are left out.
  const files = await glob('*/*/game.tw-pddl{,.gz}', { cwd, ignore: ['*{movable,Sliced}*/**'] });
  if (files.length > 0) return [...new Set(files.map(idIn))];
  throw new MissingData(
    `${data} holds no games in alfworld/${split} or json_2.1.1/${split}. Name the folder that does, or leave out --data to download them.`,
  );
}
