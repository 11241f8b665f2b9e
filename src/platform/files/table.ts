import { Readable } from 'node:stream';
import { parse } from 'csv-parse/sync';
import { UnrepeatError } from '../../core/errors.js';
import { isObject, type Json } from '../../core/json.js';
import { jsonRecords } from '../parsing/json-records.js';
import { readText } from './text-file.js';

export interface Row {
  line: number;
  /** By column, in lower case with `_` for spaces and hyphens. A cell of a CSV file is a string, perhaps empty. */
  values: Record<string, Json>;
}

export interface TableOptions {
  /** What the header must name, which is how it is told from a title. A list stands for any one of its names. */
  columns?: readonly (string | readonly string[])[];
  /** Told of each CSV row that cannot be read, which is then left out. By default such a row throws. */
  onBadRow?(line: number, problem: string): void;
}

type Columns = NonNullable<TableOptions['columns']>;

const separators = [',', '\t', ';', '|'];
const headerWithin = 50;

/** The rows of a CSV, TSV, JSON Lines or JSON file of at most 64 MiB, however it was saved. */
export async function readTable(file: string, options?: TableOptions): Promise<Row[]> {
  return tableRows(await readText(file), file, options);
}

/** The same for text that is already read. `file` names it in errors. */
export async function tableRows(
  text: string,
  file: string,
  { columns = [], onBadRow }: TableOptions = {},
): Promise<Row[]> {
  const refuse = (line: number, problem: string): never => {
    throw badRow(file, line, problem);
  };
  if (text.trim() === '') return [];
  return /^\s*(?:\{\s*["}]|\[\s*[{[\]"\d])/.test(text)
    ? jsonRows(file, text, columns)
    : csvRows(file, text, columns, onBadRow ?? refuse);
}

async function jsonRows(file: string, text: string, columns: Columns): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const record of jsonRecords(Readable.from([Buffer.from(text)]))) {
    const { line } = record;
    if ('problem' in record) throw badRow(file, line, record.problem);
    if (!isObject(record.value)) throw badRow(file, line, `A row must be an object${withColumns(columns)}.`);
    const values = Object.fromEntries(
      Object.entries(record.value).map(([key, value]) => [columnName(key), value ?? null]),
    );
    if (!hasColumns(Object.keys(values), columns)) {
      throw badRow(file, line, `A row must be an object${withColumns(columns)}.`);
    }
    rows.push({ line, values });
  }
  return rows;
}

function csvRows(
  file: string,
  text: string,
  columns: Columns,
  onBadRow: NonNullable<TableOptions['onBadRow']>,
): Row[] {
  const lines = text.split(/\r\n|\r|\n/);
  const header = findHeader(lines.slice(0, headerWithin), columns);
  if (!header) throw new UnrepeatError(`${file} needs a header row${withColumns(columns)}.`);
  const { names, separator, at } = header;
  const twice = names.find((name, place) => name !== '' && names.indexOf(name) < place);
  if (twice) throw badRow(file, at + 1, `Two columns are named "${twice}". Rename one.`);

  const rows: Row[] = [];
  let line = at + 2;
  const keep = (cells: string[]): null => {
    const values = Object.fromEntries(
      names.flatMap((name, place) => (name ? [[name, cells[place] ?? '']] : [])),
    );
    if (cells.slice(names.length).some((cell) => cell.trim())) {
      onBadRow(
        line,
        `The row has more cells than the header. Put quotes around a cell that holds ${JSON.stringify(separator)}.`,
      );
    } else if (cells.some((cell) => cell.trim())) rows.push({ line, values });
    line += cells.join('').split('\n').length;
    return null;
  };
  try {
    // A header with a space after each separator shows that the spaces are no part of the cells.
    const ltrim = separator !== '\t' && lines[at]?.includes(`${separator} `);
    parse(lines.slice(at + 1).join('\n'), { ...dialect(separator), ltrim, on_record: keep });
  } catch (error) {
    if (error instanceof UnrepeatError) throw error;
    onBadRow(line, 'A quote opens here and never closes. Close it, and write a quote inside a cell as "".');
  }
  return rows;
}

/** With no columns to look for, the header is the first row that is as wide as any. */
function findHeader(
  lines: string[],
  columns: Columns,
): { names: string[]; separator: string; at: number } | undefined {
  const declared = /^"?sep=(.)/i.exec(lines[0] ?? '')?.[1];
  const candidates = lines.flatMap((line, at) =>
    (declared ? (at > 0 ? [declared] : []) : separators).map((separator) => {
      const names = cellsOf(line, separator).map(columnName);
      return { names, separator, at, width: names.filter(Boolean).length };
    }),
  );
  const fitting = candidates.filter(({ names, width }) => width > 0 && hasColumns(names, columns));
  const first = fitting[0]?.at;
  const widest = (list: typeof fitting): (typeof fitting)[number] | undefined =>
    list.toSorted((a, b) => b.width - a.width || b.names.length - a.names.length)[0];
  if (columns.length === 0) return widest(fitting);
  const header = widest(fitting.filter(({ at }) => at === first));
  // A lone column has no separator, so a comma in its cells is text.
  return header?.names.length === 1 ? { ...header, separator: '\0' } : header;
}

function cellsOf(line: string, separator: string): string[] {
  try {
    return parse(line.slice(0, 100_000), dialect(separator))[0] ?? [];
  } catch {
    return [];
  }
}

function dialect(delimiter: string): {
  delimiter: string;
  record_delimiter: string;
  relax_quotes: true;
  relax_column_count: true;
} {
  return { delimiter, record_delimiter: '\n', relax_quotes: true, relax_column_count: true };
}

export function columnName(cell: string): string {
  return cell
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, '_');
}

function hasColumns(names: readonly string[], columns: Columns): boolean {
  return columns.every((column) => [column].flat().some((name) => names.includes(name)));
}

function withColumns(columns: Columns): string {
  return columns.length === 0
    ? ''
    : ` with ${columns.map((column) => `"${[column].flat()[0]}"`).join(' and ')}`;
}

function badRow(file: string, line: number, problem: string): UnrepeatError {
  return new UnrepeatError(`${file}, line ${line}: ${problem}`);
}
