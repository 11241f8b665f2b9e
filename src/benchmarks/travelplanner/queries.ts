import { type ZodType, z } from 'zod';
import type { Json } from '../../core/json.js';
import { parseJson } from '../../system/json-text.js';
import { pythonLiteral } from '../../system/python-literal.js';
import type { DataFile } from '../data-file.js';

/** The official CSV files keep lists and objects as Python text. */
const structured = <Value>(shape: ZodType<Value>) =>
  z.preprocess((cell) => (typeof cell === 'string' ? valueIn(cell) : cell), shape);

export function valueIn(text: string): Json {
  try {
    return parseJson(text) ?? pythonLiteral(text);
  } catch {
    return text;
  }
}

const count = z.preprocess(
  (cell) => (typeof cell === 'string' && cell.trim() ? Number(cell.replaceAll(',', '')) : cell),
  z.number(),
);
const wish = z.string().nullish();

export const query = z.object({
  query: z.string(),
  org: z.string(),
  /** A city, or for more than three days a state. */
  dest: z.string(),
  days: count,
  visiting_city_number: count,
  people_number: count,
  budget: count,
  local_constraint: structured(
    z.object({
      'house rule': wish,
      'room type': wish,
      transportation: wish,
      cuisine: z.array(z.string()).nullish(),
    }),
  ),
  reference_information: structured(z.array(z.object({ Description: z.string(), Content: z.string() }))),
  /** A person's plan, after a copy of the query. Only the training split has one. */
  annotated_plan: structured(z.tuple([z.unknown(), z.array(z.looseObject({}))]))
    .optional()
    .catch(undefined),
});

export type Query = z.output<typeof query>;

export const queryFile = (split: string): DataFile => ({
  path: `travelplanner/${split}.jsonl`,
  others: [`travelplanner/${split}.csv`, `travelplanner/${split}.json`],
  official: `Get ${split}.csv from the data set osunlp/TravelPlanner on Hugging Face.`,
});

/** The tables are padded with spaces, which cost tokens and say nothing. */
export function factsOf({ reference_information: parts }: Query): string {
  const tidy = (text: string): string => text.replace(/^ +/gm, '').replace(/ {2,}/g, '  ');
  return parts.map(({ Description, Content }) => `## ${Description}\n${tidy(Content)}`).join('\n\n');
}
