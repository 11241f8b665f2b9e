import { type ZodObject, type ZodRawShape, z } from 'zod';
import type { Json, JsonObject } from '../../../core/json.js';
import type { Effect } from '../../../core/message.js';
import type { Usual } from '../benchmark.js';
import { type Database, type Draft, insist } from './database.js';

/** What a tool does. Its description and schema come from the benchmark's own files. */
export interface Operation {
  effect: Effect;
  run(tables: Draft['tables'], input: JsonObject): unknown;
}

export interface Domain {
  name: 'airline' | 'retail';
  /** Each with the checksum of its official file. */
  tables: Readonly<Record<string, string>>;
  /** Each with its name in the authors' files. */
  splits: Readonly<Record<string, string>>;
  operations: Readonly<Record<string, Operation>>;
  usual: Usual;
}

/** Makes the operations over one domain's tables. A call that has an argument too many or too few is rejected. */
export function operationsOver<Rows>() {
  const withEffect =
    (effect: Effect) =>
    <Shape extends ZodRawShape>(
      shape: Shape,
      run: (tables: Database<Rows>, input: z.output<ZodObject<Shape>>) => unknown,
    ): Operation => {
      const parameters = z.strictObject(shape);
      return {
        effect,
        run(tables, input) {
          const { data, error } = parameters.safeParse(input);
          const faults = error?.issues.map(({ path, message }) =>
            [path.join('.'), message].filter(Boolean).join(': '),
          );
          insist(data, `${faults?.join('. ')}.`);
          // A result must not change when a later call changes its row.
          return structuredClone(run(tables as Database<Rows>, data) as Json);
        },
      };
    };
  return { reading: withEffect('read'), writing: withEffect('write') };
}

export const text = z.string();

export const inCents = (dollars: number): number => Number(dollars.toFixed(2));
