import fc from 'fast-check';
import { expect, it } from 'vitest';
import { toScope } from '../../../../src/core/scope.js';
import { run } from '../../../../src/lab/run/index.js';
import { score } from '../../../../src/lab/score/index.js';
import { scriptedModel } from '../../../../src/platform/models/scripted.js';
import { scratchStore } from '../../../support/scratch.js';
import { goodPlan, tripFolder } from './fixtures/trip.js';

/** By day, from 0. */
type Changes = Record<number, object>;

const changed = (changes: Changes) => goodPlan().map((day, at) => ({ ...day, ...changes[at] }));
const sleeping = (name: string): Changes => ({
  0: { accommodation: `${name}, Brill` },
  1: { accommodation: `${name}, Brill` },
});
const out = (means: string) => ({ transportation: `${means}, from Avon to Brill` });
const back = (means: string) => ({ transportation: `${means}, from Brill to Avon` });

function scored(plans: unknown[], files = {}) {
  const data = tripFolder({ ...files, 'plans.json': plans.map((plan) => ({ idx: 1, plan })) });
  return score({ benchmark: 'travelplanner', data, files: [`${data}/plans.json`] }, toScope());
}

it.each<[string[], Changes]>([
  [[], {}],
  [['within sandbox'], { 1: { lunch: 'Nowhere, Brill' } }],
  [['within sandbox'], { 0: out('Flight Number: F2') }],
  [['within sandbox'], sleeping('Tent')],
  [[], { 1: { attraction: 'Mill, Old, Brill;Nowhere, Brill' } }],
  [['complete information'], { 1: { lunch: '-' } }],
  [['complete information'], { 2: { transportation: '-' } }],
  [['complete information'], { 2: { dinner: undefined } }],
  [['within current city'], { 2: { lunch: 'Far, Cley' } }],
  [
    ['reasonable city route'],
    {
      2: {
        current_city: 'Brill',
        transportation: '-',
        breakfast: 'Inn, Brill',
        lunch: 'The Wok, Brill',
        dinner: 'Pot, Brill',
        attraction: 'Mill, Brill;',
      },
    },
  ],
  [['diverse restaurants'], { 2: { lunch: 'Pie, Brill' } }],
  [['diverse attractions'], { 2: { attraction: 'Mill, Old, Brill;' } }],
  [['non-conflicting transportation'], { 2: back('self-driving') }],
  [['minimum nights stay'], sleeping('Barn')],
  [['budget'], sleeping('Villa')],
  [['budget'], { 0: out('Taxi') }],
  [['room rule'], sleeping('Den')],
  [['room type'], sleeping('Cell')],
  [['cuisine'], { 0: { dinner: 'Inn, Brill' } }],
  [['transportation'], { 0: out('Self-driving'), 2: back('Self-driving') }],
])('breaks %j alone with %j', async (names, changes) => {
  const [{ passed, constraints = {} } = {}] = (await scored([changed(changes)])).results;
  const broken = Object.keys(constraints).filter((name) => !constraints[name]);
  expect([passed, broken.map((name) => name.split(': ')[1])]).toEqual([names.length === 0, names]);
});

it('prices a taxi by the first row for its road, and a bed by its occupancy', async () => {
  const { results } = await scored([changed({ 0: out('Taxi'), 2: back('Taxi') })]);
  expect(results[0]?.feedback).toContain(`costs ${1019 + 60 + 80 + 100},`);
});

it('counts what was not delivered or not checked against the rates', async () => {
  const { passed, sets } = await scored([
    goodPlan(),
    null,
    changed({ 1: { lunch: '-' } }),
    changed(sleeping('Den')),
  ]);
  expect(passed).toBe(1);
  expect(sets[0]?.constraints?.groups).toEqual([
    { name: 'commonsense', micro: { met: 8 + 0 + 7 + 8, of: 32 }, macro: { met: 2, of: 4 } },
    { name: 'hard', micro: { met: 5 + 0 + 0 + 4, of: 20 }, macro: { met: 1, of: 4 } },
  ]);
});

it('finds a flight in the full table, where there is one', async () => {
  const table = ',Flight Number,Price,OriginCityName,DestCityName\n0,F77,1,Avon,Cley\n1,F7,300,Avon,Brill\n';
  const plans = [changed({ 0: out('Flight Number: F7') })];
  expect((await scored(plans)).results[0]?.feedback).toContain('within sandbox');
  expect(
    (await scored(plans, { 'database/flights/clean_Flights_2022.csv': table })).results[0]?.feedback,
  ).toContain('costs 980,');
});

it.each([
  `A draft: [{"current_city": "Avon"}]\nBetter:\n\`\`\`json\n${JSON.stringify(goodPlan(), null, 2)}\n\`\`\`\nSee [1].`,
  JSON.stringify({ plan: goodPlan() }).replaceAll('"', "'"),
  goodPlan()
    .map(
      ({ days, ...day }) =>
        `**Day ${days}:**\r\n${Object.entries(day)
          .map(([name, value]) => `- ${name.replace('_', ' ')}: ${value}\r\n`)
          .join('')}`,
    )
    .join('\r\n'),
])('reads a plan from a reply, form %#', async (reply) => {
  const model = scriptedModel([reply]);
  const settings = {
    tasks: 'travelplanner',
    data: tripFolder(),
    split: 'validation',
    method: 'single',
    trials: 1,
    recall: 'none',
    model,
  } as const;
  expect(await run(await scratchStore(), settings, toScope())).toMatchObject({ passed: 1, total: 1 });
  expect(model.requests[0]?.messages[0]?.text).toContain('F1  100');
});

it('gives a verdict on anything in the shape of a plan', async () => {
  const day = fc.dictionary(
    fc.constantFrom(...Object.keys(goodPlan()[0] ?? {})),
    fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constantFrom(...goodPlan().flatMap(Object.values))),
  );
  const plans = fc.sample(fc.array(day, { maxLength: 4 }), { numRuns: 200, seed: 1 });
  expect(await scored(plans)).toMatchObject({ total: 200, passed: 0 });
});

it('says where to get a split that is missing', async () => {
  await expect(
    score({ benchmark: 'travelplanner', data: tripFolder(), files: [] }, toScope()),
  ).rejects.toThrow(/Get train.csv from/);
});
