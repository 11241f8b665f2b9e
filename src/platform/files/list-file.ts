import { stripVTControlCharacters } from 'node:util';
import { UnrepeatError } from '../../core/errors.js';
import { isObject, type Json, type JsonObject } from '../../core/json.js';
import { parseJson } from '../parsing/json-text.js';
import { endsSentence } from '../parsing/outline.js';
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
  itemsIn?(text: string): { line: number; text: string }[];
  /** Makes an item of its first line, of the lines that continue it, and of the heading or lead-in above it. */
  fromText(head: string, rest: string, lead?: string): JsonObject;
}

/** The items of a JSON, JSON Lines or CSV file, or of a plain or Markdown list or table. There is at least one. */
export async function readList(file: string, shape: ListShape): Promise<Item[]> {
  const whole = await readText(file);
  const text = unpasted(shape.part?.(whole) ?? whole);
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
  if (items.length === 0) throw new UnrepeatError(`${file} lists nothing. Put one item on each line.`);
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
  if (isObject(value))
    value = Object.entries(value).find(([name]) => within.includes(columnName(name)))?.[1] ?? value;
  const items: readonly Json[] | undefined = Array.isArray(value)
    ? value
    : isObject(value) && !Object.keys(value).some((name) => key.includes(columnName(name)))
      ? Object.entries(value).map(([name, meaning]) => namedItem(name, meaning, { key, fromText }))
      : undefined;
  return items?.map((item, at) => ({
    place: `${file}, item ${at + 1}`,
    values: typeof item === 'string' ? fromText(item, '') : isObject(item) ? item : {},
  }));
}

function namedItem(name: string, meaning: Json | undefined, shape: Omit<ListShape, 'within'>): JsonObject {
  if (isObject(meaning)) return { ...shape.fromText(name, ''), ...meaning };
  return typeof meaning === 'string' ? shape.fromText(name, meaning) : {};
}

async function fromLines(
  text: string,
  file: string,
  { key, itemsIn, fromText }: ListShape,
): Promise<Found[]> {
  const lines = text.split(/\r\n|\r|\n/);
  const place = (line: number): string => `${file}, line ${line}`;
  // A Markdown table is what lies between its bars, less the rule under its header.
  const barred = lines.map((line) => (/^\s*\|.*[^\s|:-]/.test(line) ? line.replaceAll('**', '') : ''));
  if (/\.(jsonl?|ndjson)(\.gz)?$/i.test(file) && !/^\s*([{[]|$)/.test(text))
    throw new UnrepeatError(`${file} does not begin as JSON. Remove what stands before its first item.`);
  // In running text, a lone name is a title.
  const isTable =
    hasHeader(lines, key, itemsIn ? 2 : 1) ||
    /^\s*(\{|\[\s*[{["])/.test(text) ||
    /\.[ct]sv(\.gz)?$/i.test(file);
  const table = hasHeader(barred, key) ? barred.join('\n') : isTable ? text : undefined;
  if (table === undefined && itemsIn)
    return itemsIn(text).map((item) => ({ place: place(item.line), values: fromText(item.text, '') }));
  if (table === undefined)
    return listItems(lines).map(({ line, head, rest, lead }) => ({
      place: place(line),
      values: fromText(head, rest.join(' '), lead),
    }));
  return (await tableRows(table, file, { columns: [key] })).map(({ line, values }) => ({
    place: place(line),
    values,
  }));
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

const anyBullet = /^(\s*)(?:[-*+•]|\d+[.)])\s+(?:\[[ xX]\]\s+)?(?=\S)/;
/** Where items are numbered as 1.1, other bullets are their groups or their details. */
const decimal = /^(\s*)\d+(?:\.\d+)+\.?\s+(?=\S)/;
const heading = /^(#{1,6})\s+(?=\S)/;

/** The outermost bullets are the items; with none, the deepest headings if there are several; else every line. */
function listItems(
  lines: readonly string[],
): { line: number; head: string; rest: string[]; lead?: string }[] {
  const depths = (mark: RegExp): number[] => lines.flatMap((line) => mark.exec(line)?.[1]?.length ?? []);
  const bullet = depths(decimal).length > 1 ? decimal : anyBullet;
  const [indents, levels] = [depths(bullet), depths(heading)];
  const outermost = indents.reduce((a, b) => Math.min(a, b), Infinity);
  const deepest = levels.reduce((a, b) => Math.max(a, b), 0);
  const byHeading = indents.length === 0 && levels.filter((level) => level === deepest).length > 1;
  const headOf = (line: string): string | undefined => {
    if (indents.length > 0)
      return (bullet.exec(line)?.[1]?.length ?? Infinity) <= outermost + 1
        ? line.replace(bullet, '')
        : undefined;
    if (byHeading) return heading.exec(line)?.[1]?.length === deepest ? line.replace(heading, '') : undefined;
    return heading.test(line) ? undefined : line;
  };

  const items: ReturnType<typeof listItems> = [];
  let open: (typeof items)[number] | undefined;
  let lead: string | undefined;
  for (const [at, line] of lines.entries()) {
    if (!/[\p{L}\p{N}]/u.test(line)) continue;
    const head = headOf(line)?.trim();
    const isAwaited = open?.head.endsWith(':') && open.rest.length === 0;
    const isAside = !byHeading && !isAwaited && /^\S/.test(line) && !lines[at - 1]?.trim();
    if (head) {
      open = { line: at + 1, head, rest: [], lead };
      items.push(open);
    } else if (heading.test(line) || isAside || !open) {
      open = undefined;
      lead = endsSentence(line.trim())
        ? undefined
        : line.replace(heading, '').replace(/^[\s*_]+|[\s*_:.]+$/g, '');
    } else open.rest.push(line.replace(bullet, '').trim());
  }
  return items;
}
