import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { columnName } from '../../../platform/files/table.js';
import { asUtf8, decompressed, fileBytes } from '../../../platform/files/text-file.js';
import { foundIn } from '../data-file.js';
import type { TravelDatabase } from './database.js';
import { type Day, legIn } from './plan.js';
import type { Query } from './queries.js';

/** By number. */
export type Flights = ReadonlyMap<string, { from: string; to: string; price: number }>;

export const flightIn = ({ transportation }: Day): string | undefined =>
  /Flight Number: ([^,]*)/.exec(transportation)?.[1];

/** Those in the query's own reference information. */
export function flightsFor({ reference_information: parts }: Query): Flights {
  return new Map(
    parts.flatMap(({ Description, Content }) => {
      const [, from, to] = /^Flight from (.+) to (.+) on /.exec(Description) ?? [];
      const rows = [...Content.matchAll(/^\s*(F\d+)\s+([\d.]+)/gm)];
      return from && to
        ? rows.map(([, number = '', price]) => [number, { from, to, price: Number(price) }] as const)
        : [];
    }),
  );
}

/**
 * The flights with these numbers in the database's full table, where `data` has it. A planner that searches
 * may find one that the reference information lacks. The table has millions of rows, so it is never held.
 */
export async function flightsAmong(numbers: readonly string[], data: string | undefined): Promise<Flights> {
  const name = 'clean_Flights_2022.csv';
  const file =
    data && foundIn(data, [`travelplanner/database/flights/${name}`, `travelplanner/database/${name}`]);
  const wanted = numbers.filter((number) => /^F\d+$/.test(number));
  const found = new Map<string, { from: string; to: string; price: number }>();
  if (!file || wanted.length === 0) return found;
  const input = Readable.from(asUtf8(decompressed(fileBytes(file))));
  const isWanted = new RegExp(`\\b(${wanted.join('|')})\\b`);
  let columns: string[] | undefined;
  for await (const line of createInterface({ input })) {
    columns ??= /flight number/i.test(line) ? line.split(/[,;\t]/).map(columnName) : undefined;
    const number = isWanted.exec(line)?.[0];
    if (!number) continue;
    const cell = (column: string): string => line.split(/[,;\t]/)[columns?.indexOf(column) ?? -1] ?? '';
    found.set(number, {
      from: cell('origincityname'),
      to: cell('destcityname'),
      price: Number(cell('price')),
    });
    if (found.size === new Set(wanted).size) break;
  }
  input.destroy();
  return found;
}

/** What the day's journey costs the whole party. Nothing where the database has no such journey. */
export function fareOf(
  day: Day,
  people: number,
  database: TravelDatabase,
  flights: Flights,
): number | undefined {
  const [from = '', to = ''] = legIn(day.transportation) ?? legIn(day.current_city) ?? [];
  const means = day.transportation.toLowerCase();
  if (means.includes('flight number')) {
    const flight = flights.get(flightIn(day) ?? '');
    return flight?.from === from && flight.to === to ? flight.price * people : undefined;
  }
  const vehicle = means.includes('self-driving')
    ? { rate: 0.05, seats: 5 }
    : means.includes('taxi') && { rate: 1, seats: 4 };
  if (!vehicle) return 0;
  const kilometres = database.kilometres(from, to);
  return kilometres && Math.floor(kilometres * vehicle.rate) * Math.ceil(people / vehicle.seats);
}
