/** A line that has words, and the part that it plays in its document. */
export interface MarkdownLine {
  /** From 1. */
  line: number;
  /** Less the marks of a heading, a bullet or a quotation. */
  text: string;
  /** Any line of a paragraph is a `paragraph`, and so is a line that continues an item. */
  kind: 'heading' | 'item' | 'paragraph';
  /** A heading's level, or else the indent. */
  depth: number;
  /** No line with words stands right before it. */
  isApart: boolean;
}

type Role = Pick<MarkdownLine, 'kind' | 'text'> & { level?: number };

export const endsSentence = (text: string): boolean => /[.!?。！？।][\p{Pe}\p{Pf}"'*_`]*$/u.test(text);

const hasWords = (text = ''): boolean => /[\p{L}\p{N}]/u.test(text);

/** Bullets that people type and Markdown lacks. In Markdown, only a list that starts at 1 may follow a paragraph. */
const typedBullet = /^(?:[•–◦▪]|\(?(?:\d+|[a-z])\)|\d+\.(?:\d+\.)*|\d+(?:\.\d+)+(?=\s+\p{Lu}))\s+(?=\S)/u;
const checkbox = /^\[[ xX]\]\s+(?=\S)/;
const frontMatter = /^---\n(?:[\w-]+:.*\n)(?:.+\n)*?---(?=\n|$)/;
/** One that never closes matches too, so that the rest of the text is searched only once. */
const comment = /<!--[\s\S]*?(-->|$)/g;

/** The lines of plain text or Markdown, less front matter and comments. */
export async function markdownLines(text: string): Promise<MarkdownLine[]> {
  const lines = visible(text.replace(/\r\n?/g, '\n')).split('\n');
  // People indent more freely than Markdown allows, so the parser sees no indent.
  const flush = lines.map((line) => line.trim().replace(typedBullet, '- '));
  const roles = await rolesOf(flush);
  return lines.flatMap((whole, at) => {
    const role = roles.get(at);
    if (!role || !hasWords(whole)) return [];
    const depth = role.level ?? whole.replaceAll('\t', '    ').search(/\S/);
    return { line: at + 1, text: role.text, kind: role.kind, depth, isApart: !hasWords(lines[at - 1]) };
  });
}

/** What is hidden leaves its line ends, so that lines keep their numbers. */
function visible(text: string): string {
  const blanked = (part: string): string => part.replace(/.+/g, '');
  return text.replace(frontMatter, blanked).replace(comment, (part, end) => (end ? blanked(part) : part));
}

/** By the index of the line. */
async function rolesOf(lines: readonly string[]): Promise<Map<number, Role>> {
  const { default: MarkdownIt } = await import('markdown-it');
  const parser = new MarkdownIt({ html: false }).disable(['code', 'fence', 'reference', 'table', 'inline']);
  const tokens = parser.parse(lines.join('\n'), {});
  const roles = new Map<number, Role>();
  for (const [at, line] of lines.entries()) {
    roles.set(at, { kind: 'paragraph', text: line.replace(/^(?:> ?)+/, '') });
  }
  for (const [index, { type, map, markup, tag }] of tokens.entries()) {
    const [start = 0, end = 0] = map ?? [];
    // Of several lines above an underline, only the last is meant.
    const isUnderlined = type === 'heading_open' && !markup.startsWith('#');
    const at = isUnderlined ? end - 2 : start;
    const { kind, text = '' } = roles.get(at) ?? {};
    // After a bullet, what looks like Markdown is the item's own text.
    if (kind !== 'paragraph') continue;
    if (type === 'list_item_open') {
      const content = text.slice(text.indexOf(markup) + 1).trim();
      roles.set(at, { kind: 'item', text: content.replace(checkbox, '') });
    } else if (type === 'heading_open' && !(isUnderlined && endsSentence(text))) {
      const title = isUnderlined ? text : (tokens[index + 1]?.content ?? '');
      roles.set(at, { kind: 'heading', text: title, level: Number(tag.slice(1)) });
    }
  }
  return roles;
}
