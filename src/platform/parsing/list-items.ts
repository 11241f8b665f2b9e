import { endsSentence, type MarkdownLine, markdownLines } from './markdown.js';

export interface ListItem {
  line: number;
  head: string;
  /** The lines that continue it. */
  rest: string[];
  /** The heading or lead-in above it. */
  lead?: string;
}

/** Where items are numbered as 1.1, other bullets are their groups or their details. */
const decimal = /^\s*\d+(?:\.\d+)+\.?\s+(?=\S)/;

/** The outermost bullets are the items; with none, the deepest headings if there are several; else every line. */
export async function listItems(text: string): Promise<ListItem[]> {
  const lines = withDecimalsAsItems(await markdownLines(text), text);
  const { kind: itemKind, isHead } = headsOf(lines);
  const items: ListItem[] = [];
  let open: ListItem | undefined;
  let lead: string | undefined;
  for (const line of lines) {
    const isAwaited = open?.head.endsWith(':') && open.rest.length === 0;
    const isAside = itemKind !== 'heading' && !isAwaited && line.depth === 0 && line.isApart;
    if (isHead(line)) {
      open = { line: line.line, head: line.text, rest: [], lead };
      items.push(open);
    } else if (line.kind === 'heading' || isAside || !open) {
      open = undefined;
      lead = endsSentence(line.text) ? undefined : line.text.replace(/^[\s*_]+|[\s*_:.]+$/g, '');
    } else {
      open.rest.push(line.text);
    }
  }
  return items;
}

function withDecimalsAsItems(lines: MarkdownLine[], text: string): MarkdownLine[] {
  const source = text.split(/\r\n|\r|\n/);
  const sourceOf = ({ line }: MarkdownLine): string => source[line - 1] ?? '';
  const numbered = new Set(lines.filter((line) => decimal.test(sourceOf(line))));
  if (numbered.size < 2) return lines;
  return lines.map((line) => {
    if (numbered.has(line))
      return { ...line, kind: 'item', text: sourceOf(line).replace(decimal, '').trim() };
    return line.kind === 'item' ? { ...line, kind: 'paragraph' } : line;
  });
}

/** Which lines open an item. */
function headsOf(lines: readonly MarkdownLine[]): {
  kind: MarkdownLine['kind'];
  isHead(line: MarkdownLine): boolean;
} {
  const depthsOf = (kind: MarkdownLine['kind']): number[] =>
    lines.filter((line) => line.kind === kind).map(({ depth }) => depth);
  const indents = depthsOf('item');
  if (indents.length > 0) {
    const outermost = indents.reduce((a, b) => Math.min(a, b));
    return { kind: 'item', isHead: ({ kind, depth }) => kind === 'item' && depth <= outermost + 1 };
  }
  const levels = depthsOf('heading');
  const deepest = levels.reduce((a, b) => Math.max(a, b), 0);
  if (levels.filter((level) => level === deepest).length > 1) {
    return { kind: 'heading', isHead: ({ kind, depth }) => kind === 'heading' && depth === deepest };
  }
  return { kind: 'paragraph', isHead: ({ kind }) => kind === 'paragraph' };
}
