export type Cell = string | number | boolean | null | undefined;

/** The byte-order mark tells a spreadsheet that it is UTF-8. */
export function csvOf(columns: readonly string[], rows: readonly Record<string, Cell>[]): string {
  const lines = [columns, ...rows.map((row) => columns.map((name) => row[name]))];
  return `\ufeff${lines.map((cells) => `${cells.map(field).join(',')}\r\n`).join('')}`;
}

const isFormula = (text: string): boolean => /^[\t\r\n]|^\s*[=+\-@]/.test(text.normalize('NFKC'));

/** An apostrophe keeps a spreadsheet from running text as a formula. */
function field(cell: Cell): string {
  if (typeof cell !== 'string') return cell == null || Number.isNaN(cell) ? '' : `${cell}`;
  const text = isFormula(cell) ? `'${cell}` : cell;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export const withoutFormulaGuard = (text: string): string =>
  text.startsWith("'") && isFormula(text.slice(1)) ? text.slice(1) : text;
