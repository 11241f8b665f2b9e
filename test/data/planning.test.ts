import { resolve } from 'node:path';
import { describe, expect, it } from 'vitest';
import { toScope } from '../../src/core/scope.js';
import { recordsIn, rowsOf } from '../../src/lab/benchmarks/data-file.js';
import { costOf } from '../../src/lab/benchmarks/travelplanner/hard.js';
import { flightsFor } from '../../src/lab/benchmarks/travelplanner/journeys.js';
import { planOf } from '../../src/lab/benchmarks/travelplanner/judge.js';
import { query, queryFile } from '../../src/lab/benchmarks/travelplanner/queries.js';
import { score } from '../../src/lab/score/index.js';
import { csvOf } from '../../src/platform/files/csv.js';
import { scriptedModel } from '../../src/platform/models/scripted.js';
import { objectsOf, textOf } from '../../src/traces/values.js';
import { unrepeat } from '../support/cli.js';
import { collect, scratch } from '../support/scratch.js';

const data = resolve('../shared/data');
const setup = { data, scope: toScope(), models: () => scriptedModel([]) };
const scored = (benchmark: string, by?: string) => score({ benchmark, files: [], data, by }, toScope());

async function typesIn(...paths: string[]) {
  const { json } = await unrepeat(scratch(), [
    'learn',
    ...paths.map((path) => `${data}/natural-plan/${path}`),
    '--json',
  ]);
  const types: { name: string; count: number }[] = json.types;
  expect(json.diagnosed).toBe(json.failures);
  return Object.fromEntries(types.map(({ name, count }) => [/"(.*)"/.exec(name)?.[1] ?? name, count]));
}

describe('NATURAL PLAN', () => {
  it.each([
    ['trip', 33],
    ['meeting', 38],
    ['calendar', 56],
  ])('gives Gemini on %s %i, and finds no fault in a golden plan', async (name, passed) => {
    expect(await scored(`natural-plan-${name}`)).toMatchObject({ passed, total: 100 });
    const golden = await scored(`natural-plan-${name}`, 'golden_plan');
    expect(golden).toMatchObject({ passed: 100, total: 100 });
    expect(golden.sets[0]?.constraints?.each.filter(({ met }) => met < 100)).toEqual([]);
  });

  it("types DeepSeek's failures as its own checker did", async () => {
    expect(await typesIn('retries')).toEqual({
      'stay days': 201,
      'gap or overlap': 90,
      'num people to meet': 38,
      'trip length': 30,
      flight: 12,
      'missing itinerary': 10,
      'disallowed range': 4,
      'meeting duration': 1,
    });
  });

  it("types Gemini's failures by the constraints that we read from the prompts", async () => {
    expect(await typesIn('*_100.json.gz')).toMatchObject({
      "meetings within the friend's hours": 53,
      'direct flights only': 39,
      'the days in each city': 32,
      'everyone is free': 31,
      'Gave another answer than the reference': 7,
    });
  });
});

describe('TravelPlanner', () => {
  it('passes every human plan', async () => {
    const { passed, total, sets } = await scored('travelplanner');
    expect([passed, total]).toEqual([45, 45]);
    expect(sets[0]?.constraints?.groups.map(({ micro }) => micro)).toEqual([
      { met: 360, of: 360 },
      { met: 105, of: 105 },
    ]);
  });

  it('reads the same from a CSV file, whose cells are far wider than its header', async () => {
    const rows = (await collect(recordsIn(`${data}/travelplanner/train.jsonl.gz`))).map(({ record }) =>
      Object.fromEntries(Object.entries(record).map(([name, value]) => [name, textOf(value)])),
    );
    const files = [`${scratch({ 'train.csv': csvOf(Object.keys(rows[0] ?? {}), rows) })}/train.csv`];
    expect(await score({ benchmark: 'travelplanner', files, data }, toScope())).toMatchObject({
      passed: 45,
      total: 45,
    });
  });

  it('gives the first three their known costs', async () => {
    const queries = (await rowsOf(queryFile('train'), query, setup)).slice(0, 3);
    const plans = await Promise.all(
      queries.map((one) => planOf(one, JSON.stringify(one.annotated_plan?.[1]), setup)),
    );
    expect(plans.map(costOf)).toEqual([1608, 890, 1394]);
  });

  it("reads from each query's text the flights that the authors' structured rows hold", async () => {
    const structured = (await collect(recordsIn(`${data}/travelplanner/train_ref_info.jsonl.gz`))).map(
      ({ record }) =>
        Object.entries(record)
          .flatMap(([title, rows]) => (title.startsWith('Flight') ? objectsOf(rows) : []))
          .map((row) => [
            row['Flight Number'],
            { from: row.OriginCityName, to: row.DestCityName, price: row.Price },
          ]),
    );
    const queries = await rowsOf(queryFile('train'), query, setup);
    expect(queries.map((one) => [...flightsFor(one)])).toEqual(structured);
  });
});
