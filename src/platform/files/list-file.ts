import { stripVTControlCharacters } from 'node:util';
import { UnrepeatError } from '../../core/errors.js';
import { isObject, type Json, type JsonObject } from '../../core/json.js';
import { parseJson } from '../parsing/json-text.js';
import { listItems } from '../parsing/list-items.js';
import { columnName, tableRows } from './table.js';
import { readText } from './text-file.js';

export interface Item {
  /** Such as `types.csv, line 3`. */
  place: string;
  /** By column, as in a table's row, but with no empty cell. */
  values: Record<string, Json>;
}

export interface ListShape {
  /** Names for the one column that an item must have. */
  key: readonly string[];
  /** Names under which a JSON object may hold the list. */
  within: readonly string[];
  /** The part of the file's text that holds the list. */
  part?(text: string): string;
  /** Finds the items of a text that is no table, where they need not be a list. */
  itemsIn?(text: string): Promise<{ line: number; text: string }[]>;
  /** Makes an item of its first line, of the lines that continue it, and of the heading or lead-in above it. */
  fromText(head: string, rest: string, lead?: string): JsonObject;
}

/** The items of a JSON, JSON Lines or CSV file, or of a plain or Markdown list or table. There is at least one. */
export async function readList(file: string, shape: ListShape): Promise<Item[]> {
  const whole = await readText(file);
  const text = unpasted(shape.part?.(whole) ?? whole);
  if (text.includes('\0'))
    throw new UnrepeatError(`${file} is not text. Save it as CSV, JSON or a plain list.`);
  const found = fromJson(text, file, shape) ?? (await fromLines(text, file, shape));
  const items = found.map(({ place, values }) => {
    const cells = Object.entries(values).filter(([, value]) => value != null && `${value}`.trim() !== '');
    return {
      place,
      values: Object.fromEntries(cells.map(([key, value]) => [columnName(key), value as Json])),
    };
  });
  const bare = items.find(({ values }) => !shape.key.some((key) => key in values));
  if (bare)
    throw new UnrepeatError(`${bare.place}: "${shape.key[0]}" is missing. Fill it in, or remove the item.`);
  if (items.length === 0) throw new UnrepeatError(`${file} is empty. Put one item on each line.`);
  return items;
}

/** Less what a chat, a web page or a terminal adds: code fences, comment lines, no-break spaces and colours. */
function unpasted(text: string): string {
  return stripVTControlCharacters(text)
    .replaceAll('\u00a0', ' ')
    .replace(/^(?:```|\/\/ ).*/gm, '');
}

type Found = { place: string; values: JsonObject };

/** One JSON value: a list, an object that holds one, or an object of names and their meanings. */
function fromJson(text: string, file: string, { key, within, fromText }: ListShape): Found[] | undefined {
  let value = parseJson(text);
  if (isObject(value)) {
    const holder = Object.entries(value).find(([name]) => within.includes(columnName(name)));
    value = holder?.[1] ?? value;
  }
  let items: readonly Json[] | undefined;
  if (Array.isArray(value)) {
    items = value;
  } else if (isObject(value) && !Object.keys(value).some((name) => key.includes(columnName(name)))) {
    items = Object.entries(value).map(([name, meaning]) => namedItem(name, meaning, { key, fromText }));
  }
  return items?.map((item, at) => ({
    place: `${file}, item ${at + 1}`,
    values: typeof item === 'string' ? fromText(item, '') : isObject(item) ? item : {},
  }));
}

function namedItem(name: string, meaning: Json | undefined, shape: Omit<ListShape, 'within'>): JsonObject {
  if (isObject(meaning)) return { ...shape.fromText(name, ''), ...meaning };
  return typeof meaning === 'string' ? shape.fromText(name, meaning) : {};
}

async function fromLines(text: string, file: string, shape: ListShape): Promise<Found[]> {
  const { key, itemsIn, fromText } = shape;
  const found = (line: number, values: JsonObject): Found => ({ place: `${file}, line ${line}`, values });
  const table = tableIn(text, file, shape);
  if (table !== undefined) {
    const rows = await tableRows(table, file, { columns: [key] });
    return rows.map(({ line, values }) => found(line, values));
  }
  if (itemsIn) {
    const items = await itemsIn(text);
    return items.map((item) => found(item.line, fromText(item.text, '')));
  }
  const items = await listItems(text);
  return items.map(({ line, head, rest, lead }) => found(line, fromText(head, rest.join(' '), lead)));
}

/** The text to read as rows, unless it is a list. */
function tableIn(text: string, file: string, { key, itemsIn }: ListShape): string | undefined {
  if (/\.(jsonl?|ndjson)(\.gz)?$/i.test(file) && !/^\s*([{[]|$)/.test(text))
    throw new UnrepeatError(`${file} does not begin as JSON. Remove what stands before its first item.`);
  const lines = text.split(/\r\n|\r|\n/);
  // A Markdown table is read as what lies between its bars, since a Markdown parser drops the cells that overflow a row.
  const barred = lines.map((line) => (/^\s*\|.*[^\s|:-]/.test(line) ? line.replaceAll('**', '') : ''));
  if (hasHeader(barred, key)) return barred.join('\n');
  // In running text, a lone name is a title.
  const fewestColumns = itemsIn ? 2 : 1;
  const isJson = /^\s*(\{|\[\s*[{["])/.test(text);
  const isNamedAsTable = /\.[ct]sv(\.gz)?$/i.test(file);
  return hasHeader(lines, key, fewestColumns) || isJson || isNamedAsTable ? text : undefined;
}

/** The first line names the key column, and is no sentence that happens to hold that word between commas. */
function hasHeader(lines: readonly string[], key: readonly string[], fewest = 1): boolean {
  const cells =
    lines
      .find((line) => line.trim())
      ?.replaceAll('"', '')
      .split(/[,;\t|]/)
      .map(columnName) ?? [];
  return (
    cells.length >= fewest &&
    cells.some((cell) => key.includes(cell)) &&
    cells.every((cell) => cell.split('_').length <= 2)
  );
}
