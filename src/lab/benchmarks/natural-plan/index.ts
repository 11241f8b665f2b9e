import { UnrepeatError } from '../../../core/errors.js';
import { fingerprint } from '../../../core/json.js';
import { direct } from '../../actors/direct.js';
import type { Benchmark, Problem, Setup } from '../benchmark.js';
import { checked, type DataFile, oncePerJob, onGitHub, placeOf, recordsIn } from '../data-file.js';
import { calendar } from './calendar.js';
import { meeting } from './meeting.js';
import { type Example, type Puzzle, promptOf } from './puzzle.js';
import { entriesIn, predictionsIn } from './recorded.js';
import { trip } from './trip.js';

const commit = 'ca76db336072ff8931db43bc1ca8d381038cf073';
const testShare = 0.2;

/** Planning in plain words, with all the facts in the prompt (Zheng et al., 2024). */
function naturalPlan(puzzle: Puzzle): Benchmark {
  const { name, stem } = puzzle;
  const file: DataFile = {
    path: `natural-plan/${stem}.json`,
    others: [`natural-plan/data/${stem}.json`, `natural-plan/${stem}_100.json`],
    official: onGitHub('google-deepmind/natural-plan', commit, `data/${stem}.json`),
  };
  const drawn = oncePerJob((setup) => drawnFrom(file, puzzle, setup));

  return {
    name,
    splits: ['test', 'train', 'all'],
    usual: puzzle.usual,
    async problems(split, setup) {
      const all = await drawn(setup);
      const tests = Math.round(all.length * testShare);
      const side = split === 'test' ? all.slice(0, tests) : all.slice(tests);
      const examples = split === 'all' ? all : side;
      return examples.map(({ id, example }) => problem(puzzle, id, example));
    },
    actor: (models) => direct({ model: models('actor'), maxTokens: 2048 }),
    ownAnswers: (setup) => placeOf(file, setup),

    recorded(record, { place }) {
      const answers = entriesIn(record).flatMap(([task = place, entry]) => {
        const { judge, golden_plan } = checked(puzzle.example, entry, `${task} is not an example of ${name}`);
        return [
          ...predictionsIn(entry).map(([by, output]) => ({ task, by, output })),
          { task, by: 'golden_plan', output: golden_plan, isKey: true },
        ].map((answer) => ({ ...answer, grade: async () => judge(answer.output) }));
      });
      return answers.length > 0 ? answers : undefined;
    },
  };
}

export const naturalPlanTrip = naturalPlan(trip);
export const naturalPlanMeeting = naturalPlan(meeting);
export const naturalPlanCalendar = naturalPlan(calendar);

function problem(puzzle: Puzzle, id: string, example: Example): Problem {
  const { examples, input } = promptOf(puzzle, example);
  return {
    task: { id, input },
    environment: () => ({ instructions: examples, tools: [] }),
    check: async ({ output }) => example.judge(output),
    reference: { output: example.golden_plan },
  };
}

/** In a fixed order that owes nothing to the file's, which runs from easy to hard. Equal tasks lie together. */
async function drawnFrom(
  file: DataFile,
  puzzle: Puzzle,
  setup: Setup,
): Promise<{ id: string; example: Example }[]> {
  const place = await placeOf(file, setup);
  const all: { id: string; example: Example; sortKey: string }[] = [];
  for await (const { line, record } of recordsIn(place)) {
    for (const [id = `${puzzle.stem}_${line}`, entry] of entriesIn(record)) {
      const example = checked(puzzle.example, entry, `${id} in ${place} is not an example of ${puzzle.name}`);
      all.push({ id, example, sortKey: fingerprint(example.prompt_0shot) + id });
    }
  }
  if (all.length === 0)
    throw new UnrepeatError(`${place} holds no example with a golden_plan. Use the official file.`);
  return all.sort((a, b) => (a.sortKey < b.sortKey ? -1 : 1));
}
