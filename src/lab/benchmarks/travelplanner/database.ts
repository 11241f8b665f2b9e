import { type ZodType, z } from 'zod';
import { UnrepeatError } from '../../../core/errors.js';
import { readTable } from '../../../platform/files/table.js';
import { readText } from '../../../platform/files/text-file.js';
import type { Setup } from '../benchmark.js';
import { checked, type DataFile, oncePerJob, placeOf } from '../data-file.js';
import { placeIn } from './plan.js';
import { count } from './queries.js';

const text = z.string();
const place = z.object({ name: text, city: text });
const restaurant = place.extend({ cuisines: text, average_cost: count });
const lodging = place.extend({
  room_type: text,
  house_rules: text,
  price: count,
  minimum_nights: count,
  maximum_occupancy: count,
});

export type Lodging = z.output<typeof lodging>;

/** For `Name, City`: the rows in that city whose name contains that name. */
type Finder<Row> = (entry: string) => Row[];

/** The benchmark's database, less its flights. */
export interface TravelDatabase {
  restaurants: Finder<z.output<typeof restaurant>>;
  lodgings: Finder<Lodging>;
  attractions: Finder<unknown>;
  stateOf(city: string): string | undefined;
  /** By road. Nothing where there is none, or it takes a day or more. */
  kilometres(from: string, to: string): number | undefined;
}

function inDatabase(folder: string, name: string): DataFile {
  return {
    path: `travelplanner/database/${name}`,
    others: [`travelplanner/database/${folder}/${name}`],
    official: 'Unpack the database that the README of OSU-NLP-Group/TravelPlanner links to into that folder.',
  };
}

export const databaseOf = oncePerJob(async (setup): Promise<TravelDatabase> => {
  const cities = await readText(await placeOf(inDatabase('background', 'citySet_with_states.txt'), setup));
  const states = new Map(
    cities.split(/[\r\n]+/).map((line) => line.split('\t').map((cell) => cell.trim()) as [string, string]),
  );
  const roads = await readTable(await placeOf(inDatabase('googleDistanceMatrix', 'distance.csv'), setup), {
    columns: ['origin', 'destination', 'duration', 'distance'],
  });
  // Of two rows for one road, the first counts.
  const byEnds = new Map(
    roads.toReversed().map(({ values }) => [`${values.origin}\t${values.destination}`, values]),
  );
  return {
    restaurants: await finder(inDatabase('restaurants', 'clean_restaurant_2022.csv'), restaurant, setup),
    lodgings: await finder(inDatabase('accommodations', 'clean_accommodations_2022.csv'), lodging, setup),
    attractions: await finder(inDatabase('attractions', 'attractions.csv'), place, setup),
    stateOf: (city) => states.get(city),
    kilometres(from, to) {
      const { duration, distance } = byEnds.get(`${from}\t${to}`) ?? {};
      if (!duration || !distance || `${duration}`.includes('day')) return undefined;
      return Number.parseFloat(`${distance}`.replaceAll(',', ''));
    },
  };
});

/** As in the official scorer, a row with an empty cell does not exist. */
async function finder<Row extends z.output<typeof place>>(
  file: DataFile,
  row: ZodType<Row> & { shape: object },
  setup: Setup,
): Promise<Finder<Row>> {
  const path = await placeOf(file, setup);
  const rows = (await readTable(path, { columns: Object.keys(row.shape) }))
    .filter(({ values }) => !Object.values(values).includes(''))
    .map(({ line, values }) => checked(row, values, `${path}:${line} is not a row of the database`));
  if (rows.length === 0) throw new UnrepeatError(`${path} has no complete row. Use the official file.`);
  return (entry) => {
    const { name, city } = placeIn(entry);
    return rows.filter((one) => one.city === city && one.name.includes(name));
  };
}
