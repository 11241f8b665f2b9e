import { harmless } from '../harmless.js';

export interface Page {
  width: number;
}

export const terminalWidth = (widest = 100): number =>
  Math.max(60, Math.min(widest, process.stdout.columns || 100));

export const pageOf = (widest?: number): Page => ({ width: terminalWidth(widest) });

/** Each section's lines, wrapped, with an empty line between sections. */
export function paragraphs(sections: readonly (readonly string[])[], width: number): string {
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.flatMap((line) => wrapped(line, width)).join('\n'))
    .join('\n\n');
}

/** Breaks at spaces and keeps the indent. Traces are anyone's text, so it gets no line breaks of its own. */
function wrapped(line: string, width: number): string[] {
  const safe = harmless(line.replace(/\s/g, ' ').trimEnd());
  if (safe.length <= width) return [safe];
  const indent = /^ */.exec(safe)?.[0] ?? '';
  const rows = [indent];
  for (const word of safe.slice(indent.length).match(/ *[^ ]+/g) ?? []) {
    const row = rows.pop() ?? '';
    if (row === indent || row.length + word.length <= width) rows.push(row + word);
    else rows.push(row, ' '.repeat(indent.length + 2) + word.trimStart());
  }
  return rows;
}

const wide =
  /[\p{Emoji_Presentation}\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\u{20000}-\u{3fffd}]/gu;

/** The terminal cells that a line takes. */
export function cellsIn(line: string): number {
  if (/^[ -~]*$/.test(line)) return line.length;
  return [...line.replace(/[\p{Mn}\p{Cf}]/gu, '').replace(wide, '  ')].length;
}

/** A text's own lines, none wider than `width` cells: a long one breaks at a space if it can. */
export function* rowsOf(text: string, width: number): Generator<string> {
  for (const line of harmless(text.replace(/[\u2028\u2029]/g, '\n'))
    .replaceAll('\t', '  ')
    .split('\n')) {
    let row = '';
    let cells = 0;
    for (const character of line.trimEnd()) {
      const size = cellsIn(character);
      if (cells + size > width) {
        const space = character === ' ' ? row.length : row.lastIndexOf(' ');
        const cut = space > row.length / 2 ? space : row.length;
        yield row.slice(0, cut);
        row = row.slice(cut + 1);
        cells = cellsIn(row);
        if (character === ' ') continue;
      }
      row += character;
      cells += size;
    }
    yield row;
  }
}
