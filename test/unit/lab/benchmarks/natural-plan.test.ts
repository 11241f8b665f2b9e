import { describe, expect, it } from 'vitest';
import { toScope } from '../../../../src/core/scope.js';
import { calendar } from '../../../../src/lab/benchmarks/natural-plan/calendar.js';
import { naturalPlanTrip } from '../../../../src/lab/benchmarks/natural-plan/index.js';
import { meeting } from '../../../../src/lab/benchmarks/natural-plan/meeting.js';
import type { Puzzle } from '../../../../src/lab/benchmarks/natural-plan/puzzle.js';
import { trip } from '../../../../src/lab/benchmarks/natural-plan/trip.js';
import { compare } from '../../../../src/lab/compare/index.js';
import { score } from '../../../../src/lab/score/index.js';
import { scriptedModel } from '../../../../src/platform/models/scripted.js';
import { unrepeat } from '../../../support/cli.js';
import { scratchStore } from '../../../support/scratch.js';
import { folderOf } from './fixtures/folder.js';

const prompts = (task: string) => ({ prompt_0shot: task, prompt_5shot: `TASK: an example\n\nTASK: ${task}` });

function judged({ example }: Puzzle, record: object, output: string) {
  const { passed, constraints = {} } = example.parse(record).judge(output);
  return [passed, ...Object.keys(constraints).filter((name) => !constraints[name])];
}

const tour = (cities: string, [first, second, end]: number[]) => {
  const [a, b, c] = cities.split(' ');
  return `Day 1-${first}: ${a}\nDay ${first}: from ${a} to ${b}\nDay ${second}: from ${b} to ${c}\nDay ${second}-${end}: ${c}`;
};
const journey = (name = '') => ({
  ...prompts(
    `Plan a holiday ${name}. Be in Brill between day 2 and day 4.\nThere are direct flights:\nAvon and Brill, Brill and Cley, from Cley to Avon.`,
  ),
  cities: 'Avon**Brill**Cley',
  durations: '2**3**2',
  golden_plan: tour('Avon Brill Cley', [2, 4, 5]),
});
const indirect = tour('Avon Cley Brill', [2, 3, 5]);

it.each([
  [journey().golden_plan, [true]],
  [tour('Cley Brill Avon', [2, 4, 5]), [false]],
  [tour('Avon Brill Avon', [2, 4, 5]), [false, 'every city once']],
  [tour('Avon Brill Cley', [1, 4, 5]), [false, 'the days in each city']],
  [tour('Avon Brill Cley', [2, 4, 6]), [false, 'the days in each city', 'the length of the trip']],
  [tour('Cley Avon Brill', [2, 3, 5]), [false, 'events on their days']],
  [indirect, [false, 'direct flights only', 'events on their days']],
  [`3 European cities for 5 days\n${journey().golden_plan}\nDay 7-9: more`, [true]],
  ['It cannot be done.', [false, 'the form of the examples']],
])('judges the trip %j', (output, verdict) => expect(judged(trip, journey(), output)).toEqual(verdict));

const both =
  'You travel to Pier in 1 minute. You wait until 10:00AM. You meet Ann for 1. You travel to Hill in 2. You meet Bo for 1.';
const city = {
  ...prompts('Meet them.'),
  constraints: [
    ['Mall', '9:00AM'],
    ['Ann', 'Pier', '10:00AM to 11:00AM', 60],
    ['Bo', 'Hill', '9:00AM to 12:15PM', 45],
  ],
  dist_matrix: { Mall: { Pier: 10, Hill: 20 }, Pier: { Hill: 30 } },
  golden_plan: ['You start at Mall.', both],
};

it.each([
  [`Let me think. SOLUTION: ${both}`, [true]],
  [`${both} You meet Bo for 1.`, [true, 'each friend once']],
  ['You travel to Hill in 20. You meet Bo for 45.', [false, 'as many friends as possible']],
  [both.replace('10:00AM', '10:01AM'), [false, "meetings within the friend's hours"]],
  [both.replace('10:00AM', '9:10AM'), [false, 'no waiting for a time that has come']],
  [both.replace('10:00AM', '10:00 AM'), [false, 'the form of the examples']],
  [both.replace('Hill', 'Moon'), [false, 'listed routes only']],
  ['You meet Bo for 45.', [false, "meetings at the friend's place"]],
])('judges the day %j', (output, verdict) => expect(judged(meeting, city, output)).toEqual(verdict));

it('credits a day that cannot be read with no rule', () => {
  expect(meeting.example.parse(city).judge('No idea.').constraints).toEqual({
    'the form of the examples': false,
  });
});

const week = (wish = '') => ({
  ...prompts(
    `Meet between 9:00 to 17:00 on Monday or Tuesday.\nAnn is busy on Monday during 9:00 to 10:00, 11:00 to 12:00, Tuesday during 14:00 to 15:00;\nBo can not meet on Monday after 15:00. Tuesday before 11:00. Find a time. ${wish}`,
  ),
  duration: '0.5',
  golden_plan: 'Monday, 10:00 - 10:30',
});

it.each([
  ['Monday, 10:15 - 10:30, or Friday, 9:00 - 9:30', '', [true]],
  ['Monday, 14:30 - 15:00', '', [false]],
  ['Monday, 14:30 - 15:00', 'At the earlist.', [false, 'the earliest time, where that is asked']],
  ['Monday, 11:30 - 12:00', 'At the earlist.', [false, 'everyone is free']],
  ['Monday, 10:00 - 11:00', '', [false, 'the length of the meeting']],
  ['Friday, 10:00 - 10:30', '', [false, 'working days and hours']],
  ['Tuesday, 10:30 - 11:00', '', [false, "people's preferences"]],
  ['Monday at ten', '', [false, 'the form of the examples']],
])('judges the slot %j %s', (output, wish, verdict) =>
  expect(judged(calendar, week(wish), output)).toEqual(verdict),
);

describe("the authors' file", () => {
  const examples = Array.from({ length: 10 }, (_, at) => [
    `trip_${at}`,
    { ...journey(`${at}`), pred_5shot_pro: at < 3 ? journey().golden_plan : indirect },
  ]);
  const folder = (entries = examples) => folderOf({ 'data/trip_planning.json': Object.fromEntries(entries) });

  it('is split 80 to 20, whatever its order', async () => {
    const ids = async (split: string, data: string) =>
      (
        await naturalPlanTrip.problems(split, { data, scope: toScope(), models: () => scriptedModel([]) })
      ).map(({ task }) => task.id);
    const [test, train] = [await ids('test', folder()), await ids('train', folder())];
    expect([test.length, new Set([...test, ...train]).size]).toEqual([2, 10]);
    expect(await ids('test', folder(examples.toReversed()))).toEqual(test);
  });

  it('is scored by its recorded answers, and by its key only when asked', async () => {
    const scored = (by?: string, benchmark = 'natural-plan-trip', files: string[] = []) =>
      score({ benchmark, files, data: folder(), by }, toScope());
    expect([await scored(), await scored('golden_plan')]).toMatchObject([
      { passed: 3, total: 10 },
      { passed: 10, total: 10 },
    ]);
    await expect(
      scored(undefined, 'natural-plan-meeting', [`${folder()}/data/trip_planning.json`]),
    ).rejects.toThrow(/trip_0 is not an example of natural-plan-meeting/);
  });

  it('teaches by the constraint broken', async () => {
    const { json } = await unrepeat(folder(), ['learn', 'data', '--json']);
    expect(
      json.types.map(({ name, count }: { name: string; count: number }) => [name, count]).sort(),
    ).toEqual([
      ['Broke the constraint "direct flights only"', 7],
      ['Broke the constraint "events on their days"', 7],
    ]);
  });

  it.each(['lessons', 'inter-task-detected'])(
    'brings such a lesson to a new task with %s',
    async (method) => {
      const actorModel = scriptedModel(({ messages }) =>
        messages.at(-1)?.text.includes('constraint "direct flights only"') ? journey().golden_plan : indirect,
      );
      const settings = {
        tasks: 'natural-plan-trip',
        data: folder(),
        methods: ['retry', method],
        trials: 2,
        train: 3,
        actorModel,
      };
      const { methods } = await compare(
        await scratchStore(),
        { ...settings, reflectorModel: scriptedModel(() => ({ finish: 'refusal' })) },
        toScope(),
      );
      expect(methods.map(({ final }) => final.passed)).toEqual([0, 2]);
      expect(methods[0]?.constraints?.each).toContainEqual({ name: 'direct flights only', met: 0, of: 2 });
    },
  );
});
