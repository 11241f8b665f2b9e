import { type Complaint, firstOf } from '../requirements.js';
import type { TravelDatabase } from './database.js';
import { type Flights, fareOf } from './journeys.js';
import { attractionsOf, citiesOf, type Day, fields, mealsOf, stretchesOf, travels } from './plan.js';
import type { Query } from './queries.js';

export interface Plan {
  /** No more than the query has, and at least one. */
  days: readonly Day[];
  query: Query;
  database: TravelDatabase;
  flights: Flights;
}

export type Rule = (plan: Plan) => Complaint;

/** The eight rules that hold for every trip, under the paper's names. */
export const commonsense = {
  'within sandbox': withinSandbox,
  'complete information': completeInformation,
  'within current city': withinCurrentCity,
  'reasonable city route': reasonableRoute,
  'diverse restaurants': ({ days }) => repeatIn(days.flatMap(mealsOf)),
  'diverse attractions': ({ days }) => repeatIn(days.flatMap(attractionsOf)),
  'non-conflicting transportation': oneWayOfTravel,
  'minimum nights stay': minimumNights,
} satisfies Record<string, Rule>;

const repeatIn = (entries: readonly string[]): Complaint =>
  firstOf(entries, (entry, at) => entries.indexOf(entry) < at && `"${entry}" comes twice.`);

function withinSandbox({ days, query, database, flights }: Plan): Complaint {
  return firstOf(days, (day) => {
    const [unknown] = [
      ...(fareOf(day, query.people_number, database, flights) === undefined ? [day.transportation] : []),
      ...mealsOf(day).filter((meal) => !database.restaurants(meal)[0]),
      ...attractionsOf(day).filter((attraction) => !database.attractions(attraction)[0]),
      ...[day.accommodation].filter((lodging) => lodging && !database.lodgings(lodging)[0]),
    ];
    return unknown !== undefined && `Day ${day.number} has "${unknown}", which is not in the database.`;
  });
}

function completeInformation({ days, query }: Plan): Complaint {
  const planned = days.filter(({ current_city }) => current_city).length;
  if (planned !== query.days) return `The plan has ${planned} days, not ${query.days}.`;
  const visited = new Set(days.flatMap(citiesOf).filter((city) => city !== query.org)).size;
  if (visited !== query.visiting_city_number)
    return `It visits ${visited} cities, not ${query.visiting_city_number}.`;
  const filled = days.flatMap(({ given }) => Object.values(given)).filter((value) => value && value !== '-');
  const gap = firstOf(days, (day) => {
    const isNeeded = (field: (typeof fields)[number]): boolean =>
      field === 'accommodation' ? day.number < query.days : (field === 'transportation') === travels(day);
    const lacking = fields.find((field) => !(field in day.given) || (isNeeded(field) && !day[field]));
    return lacking && `Day ${day.number} has no ${lacking}.`;
  });
  return gap ?? (filled.length < (fields.length * query.days) / 2 && 'More than half of the plan is empty.');
}

/** On a day with no journey the official scorer looks for the city's letters, not its name. Scores rest on that. */
function withinCurrentCity({ days }: Plan): Complaint {
  return firstOf(days, (day) => {
    const marks = travels(day) ? citiesOf(day) : [...citiesOf(day).join()];
    const [astray] = [
      ...[day.transportation].filter((entry) => entry && !marks.every((mark) => entry.includes(mark))),
      ...[...mealsOf(day), ...attractionsOf(day)].filter(
        (entry) => !marks.some((mark) => entry.includes(mark)),
      ),
      ...[day.accommodation].filter((entry) => entry && !entry.includes(marks.at(-1) ?? '')),
    ];
    return (
      astray !== undefined && `"${astray}" does not fit day ${day.number}, which is ${day.current_city}.`
    );
  });
}

function reasonableRoute({ days, query: { org, dest, days: length }, database }: Plan): Complaint {
  const route = days.flatMap(citiesOf);
  if (days[0] && travels(days[0]) && route[0] !== org) return `The trip has to start in ${org}.`;
  if (route.length < 3 || route[0] !== route.at(-1)) return 'The trip has to end where it began.';
  const isInner = (at: number): boolean => at > 0 && at < route.length - 1;
  const jump = firstOf(stretchesOf(route), ({ value: city, start, length }) => {
    if (isInner(start) && route.indexOf(city) < start) return `It comes back to ${city}.`;
    return isInner(start) && length === 1 && `It is in ${city} without both arriving and leaving.`;
  });
  return (
    jump ??
    firstOf(route, (city, at) => {
      if (!database.stateOf(city)) return `"${city}" is no city in the database.`;
      return isInner(at) && length > 3 && database.stateOf(city) !== dest && `${city} is not in ${dest}.`;
    })
  );
}

function oneWayOfTravel({ days }: Plan): Complaint {
  if (!days[0]?.transportation) return 'Day 1 has no transportation.';
  const used = days.map(({ transportation }) =>
    ['taxi', 'self-driving', 'flight'].find((means) => transportation.toLowerCase().includes(means)),
  );
  const other = used.find((means) => means === 'taxi' || means === 'flight');
  return (
    other && used.includes('self-driving') && `Whoever drives their own car cannot also take a ${other}.`
  );
}

/** A name that fits several rows is not checked. */
function minimumNights({ days, database }: Plan): Complaint {
  return (
    firstOf(
      days,
      ({ given, number }) => !('accommodation' in given) && `Day ${number} has no accommodation.`,
    ) ??
    firstOf(stretchesOf(days.map(({ accommodation }) => accommodation)), ({ value, length }) => {
      const [lodging, another] = database.lodgings(value);
      const least = lodging && !another ? lodging.minimum_nights : 0;
      return length < least && `"${value}" takes at least ${least} nights, and gets ${length}.`;
    })
  );
}
