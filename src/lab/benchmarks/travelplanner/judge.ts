import type { Verdict } from '../../../core/trial.js';
import type { Setup } from '../benchmark.js';
import { type Complaint, verdictFrom } from '../requirements.js';
import { commonsense, type Plan, type Rule } from './commonsense.js';
import { databaseOf } from './database.js';
import { hardRules } from './hard.js';
import { flightIn, flightsAmong, flightsFor } from './journeys.js';
import { daysIn } from './plan.js';
import type { Query } from './queries.js';

/** The official scorer. Hard constraints are checked only in a plan that is complete and within the sandbox. */
export async function judge(query: Query, reply: string, setup: Setup): Promise<Verdict> {
  const plan = await planOf(query, reply, setup);
  const isDelivered = plan.days.length > 0;
  const isSound =
    isDelivered && !commonsense['within sandbox'](plan) && !commonsense['complete information'](plan);
  const results = (group: string, rules: Record<string, Rule>, checks: boolean): Record<string, Complaint> =>
    Object.fromEntries(
      Object.entries(rules).map(([name, rule]) => [`${group}: ${name}`, checks ? rule(plan) : null]),
    );
  return verdictFrom({
    'a plan is delivered': !isDelivered && 'The reply holds no list of days in the form that was asked for.',
    ...results('commonsense', commonsense, isDelivered),
    ...results('hard', hardRules(query), isSound),
  });
}

export async function planOf(query: Query, reply: string, setup: Setup): Promise<Plan> {
  const days = daysIn(reply).slice(0, query.days);
  const offered = flightsFor(query);
  const others = days.flatMap((day) => flightIn(day) ?? []).filter((number) => !offered.has(number));
  const flights = new Map([...offered, ...(await flightsAmong(others, setup.data))]);
  return { days, query, flights, database: await databaseOf(setup) };
}
