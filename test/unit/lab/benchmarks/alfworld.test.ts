import { expect, it } from 'vitest';
import { toScope } from '../../../../src/core/scope.js';
import { games } from '../../../../src/lab/benchmarks/alfworld/games.js';
import { scriptedModel } from '../../../../src/platform/models/scripted.js';
import { folderOf } from './fixtures/folder.js';

const game = (template: string, solvable = true) => ({
  pddl_domain: '',
  pddl_problem: '',
  grammar: `"rhs": "Your task is to: tidy up." template :: "${template}";`,
  solvable,
});
const gamesIn = (data: string) => games({ data, scope: toScope(), models: () => scriptedModel([]) });

it("takes the solvable unseen games from the authors' folder, each with its own wording", async () => {
  const data = folderOf({
    'json_2.1.1/valid_unseen/old/trial/game.tw-pddl': game('put {o} in/on {r}'),
    'json_2.1.1/valid_unseen/new/trial/game.tw-pddl': game('move {o} to {r}'),
    'json_2.1.1/valid_unseen/hopeless/trial/game.tw-pddl': game('', false),
    'json_2.1.1/valid_unseen/pick-AppleSliced-None/trial/game.tw-pddl': game(''),
    'json_2.1.1/train/other/trial/game.tw-pddl': game(''),
  });
  for (const folder of [data, `${data}/json_2.1.1`, `${data}/json_2.1.1/valid_unseen`]) {
    expect((await gamesIn(folder)).map(({ id, goal, putting }) => [id, goal, putting]).sort()).toEqual([
      ['new/trial', 'Your task is to: tidy up.', 'move X to Y'],
      ['old/trial', 'Your task is to: tidy up.', 'put X in/on Y'],
    ]);
  }
});

it('names a folder that has none', async () => {
  await expect(gamesIn(folderOf({}))).rejects.toThrow(/holds no games/);
});
