import { UnrepeatError } from '../../../core/errors.js';
import type { Json } from '../../../core/json.js';
import { nameOf, textOf } from '../../../traces/values.js';
import { direct } from '../../actors/direct.js';
import type { Benchmark, Problem, Setup } from '../benchmark.js';
import { checked, placeOf, rowsOf } from '../data-file.js';
import { databaseOf } from './database.js';
import { judge } from './judge.js';
import { factsOf, type Query, query, queryFile } from './queries.js';

/** It gives the form and not the rules, since knowing those is what the benchmark tests. The example is made up. */
const planningPrompt = `Plan the trip that the user asks for. Take every flight, restaurant, attraction and accommodation from the information below, with its name as it stands there, and use common sense.

End your reply with the plan as a JSON list, with one object for each day:
[{"day": 1, "current_city": "from Avon to Brill", "transportation": "Flight Number: F0000001, from Avon to Brill, Departure Time: 08:10, Arrival Time: 09:55", "breakfast": "-", "attraction": "Old Mill, Brill;Glass Museum, Brill;", "lunch": "Corner Grill, Brill", "dinner": "Blue Pot, Brill", "accommodation": "Quiet loft by the park, Brill"}]

On a day with no journey, current_city is the city alone. By road, transportation is "Self-driving, from Avon to Brill" or "Taxi, from Avon to Brill". Every attraction ends with a semicolon. Write "-" for what a day does not need.`;

const humanPlan = ({ annotated_plan: plan, days }: Query): string | undefined =>
  plan && JSON.stringify(plan[1].slice(0, days));

const idOf = (split: string, number: Json): string => `${split}/${number}`;

/** Trips under a budget and other wishes (Xie et al., 2024), in the sole-planning mode, where the facts are given. */
export const travelPlanner: Benchmark = {
  name: 'travelplanner',
  // The test split's constraints are kept by its leaderboard.
  splits: ['train', 'validation'],
  usual: { reply: 680 },

  async problems(split, setup) {
    const queries = await rowsOf(queryFile(split), query, setup);
    await databaseOf(setup); // so that a missing database shows before a model is paid
    return queries.map((one, at) => problem(idOf(split, at + 1), one, setup));
  },
  actor: (models) => direct({ model: models('actor'), maxTokens: 3000 }),
  ownAnswers: (setup) => placeOf(queryFile('train'), setup),

  /** A submission is `{idx, query, plan}`. A whole query is graded by its own fields, on its `plan` or else the human one. */
  recorded(record, context) {
    const { idx, plan, output } = record;
    const given = plan === undefined ? output : plan;
    if (!('local_constraint' in record)) {
      const task = nameOf(record.query, idx === undefined ? idx : idOf(context.split ?? 'validation', idx));
      return task && given !== undefined ? [{ task: task.trim(), output: textOf(given) }] : undefined;
    }
    const asked = checked(query, record, `${context.place} is not a query of TravelPlanner`);
    const [by, reply] =
      given === undefined ? ['annotated_plan', humanPlan(asked)] : [undefined, textOf(given)];
    if (reply === undefined)
      throw new UnrepeatError(`${context.place} has a query and no plan. Add yours as "plan".`);
    const task = idOf(
      context.split ?? (asked.annotated_plan ? 'train' : 'validation'),
      idx ?? context.number,
    );
    return [{ task, by, output: reply, grade: () => judge(asked, reply, context) }];
  },
};

function problem(id: string, asked: Query, setup: Setup): Problem {
  const output = humanPlan(asked);
  return {
    task: { id, input: asked.query },
    environment: () => ({ instructions: `${planningPrompt}\n\n${factsOf(asked)}`, tools: [] }),
    byOutput: true,
    check: (trajectory) => judge(asked, trajectory.output, setup),
    reference: output === undefined ? undefined : { output },
  };
}
