import { type ZodType, z } from 'zod';
import type { Json } from '../../../core/json.js';
import { parseJson } from '../../../platform/parsing/json-text.js';
import { pythonLiteral } from '../../../platform/parsing/python-literal.js';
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

/** A number, or a cell that holds one, perhaps with commas between its thousands. */
export const count = z.preprocess(
  (cell) => (typeof cell === 'string' && cell.trim() ? Number(cell.replace(/,(?=\d{3}\b)/g, '')) : cell),
  z.number(),
);
const name = z
  .string()
  .transform((text) => text.replace(/\s+/g, ' ').trim())
  .pipe(z.string().min(1));
const wish = z.string().nullish();

export const query = z.object({
  query: z.string(),
  org: name,
  /** A city, or for more than three days a state. */
  dest: name,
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
  annotated_plan: z.preprocess(
    (cell) => cell || undefined,
    structured(z.tuple([z.unknown(), z.array(z.looseObject({}))])).optional(),
  ),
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
