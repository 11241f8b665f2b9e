import { type Complaint, firstOf } from '../requirements.js';
import type { Plan, Rule } from './commonsense.js';
import type { Lodging } from './database.js';
import { fareOf } from './journeys.js';
import { mealsOf, placeIn } from './plan.js';
import type { Query } from './queries.js';

/** The rules that this traveller set, under the paper's names. */
export function hardRules({ local_constraint: wishes }: Query): Record<string, Rule> {
  const { 'house rule': allowed, 'room type': room, cuisine, transportation } = wishes;
  return {
    budget: withinBudget,
    ...(allowed && {
      'room rule': everyLodging(
        ({ name, house_rules: rules }) =>
          rules.includes(`No ${allowed}`) && `"${name}" allows no ${allowed}.`,
      ),
    }),
    ...(room && {
      'room type': everyLodging(
        ({ name, room_type: type }) =>
          !suits(room, type) && `"${name}" is listed as ${type}, and the wish is: ${room}.`,
      ),
    }),
    ...(cuisine?.length && { cuisine: serving(cuisine) }),
    ...(transportation && { transportation: avoiding(transportation) }),
  };
}

export function costOf({ days, query: { people_number: people }, database, flights }: Plan): number {
  const costs = days.flatMap((day) => {
    const [lodging] = database.lodgings(day.accommodation);
    return [
      fareOf(day, people, database, flights) ?? 0,
      ...mealsOf(day).map((meal) => (database.restaurants(meal)[0]?.average_cost ?? 0) * people),
      lodging ? lodging.price * Math.ceil(people / lodging.maximum_occupancy) : 0,
    ];
  });
  return costs.reduce((sum, cost) => sum + cost, 0);
}

function withinBudget(plan: Plan): Complaint {
  const cost = costOf(plan);
  return cost > plan.query.budget && `The plan costs ${cost}, and the budget is ${plan.query.budget}.`;
}

function everyLodging(complain: (lodging: Lodging) => Complaint): Rule {
  return ({ days, database }) =>
    firstOf(
      days.flatMap(({ accommodation }) => database.lodgings(accommodation)[0] ?? []),
      complain,
    );
}

function suits(wish: string, type: string): boolean {
  if (wish === 'not shared room') return type !== 'Shared room';
  return type.toLowerCase() === (wish === 'entire room' ? 'entire home/apt' : wish);
}

/** A meal in the home city does not count, and in the official scorer nor does the rest of that day. */
function serving(cuisines: readonly string[]): Rule {
  return ({ days, query, database }) => {
    const served = days.map(mealsOf).flatMap((meals) => {
      const home = meals.findIndex((meal) => placeIn(meal).city === query.org);
      return meals
        .slice(0, home < 0 ? undefined : home)
        .map((meal) => database.restaurants(meal)[0]?.cuisines);
    });
    return firstOf(
      cuisines,
      (cuisine) => !served.some((menu) => menu?.includes(cuisine)) && `No meal on the trip is ${cuisine}.`,
    );
  };
}

/** The official scorer looks for `Flight` and `Self-driving` with their capitals. */
function avoiding(wish: string): Rule {
  const word = wish.replace(/^no (.)/, (_, letter: string) => letter.toUpperCase());
  return ({ days }) =>
    firstOf(
      days,
      ({ transportation, number }) =>
        transportation.includes(word) && `Day ${number} goes against the wish: ${wish}.`,
    );
}
