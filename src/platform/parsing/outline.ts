/** A heading, a list's item or a paragraph, on one line. */
export interface Block {
  /** From 1. */
  line: number;
  text: string;
  kind: 'heading' | 'item' | 'paragraph';
  /** A heading's level, or else the indent. */
  depth: number;
  /** An empty line stands before it. */
  isApart: boolean;
}

const bullet =
  /^(?:[-*+•–◦▪]|\(?(?:\d+|[a-z])\)|\d+\.(?:\d+\.)*|\d+(?:\.\d+)+(?=\s+\p{Lu}))\s+(?:\[[ xX]\]\s+)?(?=\S)/u;
const underline = /^\s*(?:(=)=+|-{2,})\s*$/;
const hidden = /^---\n(?:[\w-]+:.*\n)(?:.+\n)*?---$|<!--[\s\S]*?-->/;
/** An editor wraps no line that is shorter. */
const fullLine = 60;

export const endsSentence = (text: string): boolean => /[.!?。！？।][\p{Pe}\p{Pf}"'*_`]*$/u.test(text);
export const leadsIn = (text: string): boolean => /[:：][*_]*$/.test(text);

/** The blocks of plain text or Markdown, with wrapped lines joined. */
export function blocksOf(text: string): Block[] {
  const lines = text
    .replace(/\r\n?/g, '\n')
    .replace(new RegExp(hidden, 'gm'), (found, at) =>
      at > 0 && found[0] === '-' ? found : found.replace(/.+/g, ''),
    )
    .split('\n');
  const runs: Block[][] = [];
  for (const [at, line] of lines.entries()) {
    if (!/[\p{L}\p{N}]/u.test(line)) continue;
    const block = blockOf(line, at, lines);
    if (block.isApart || block.kind !== 'paragraph' || runs.at(-1)?.[0]?.kind === 'heading') runs.push([]);
    runs.at(-1)?.push(block);
  }
  const hasParagraphs = runs.filter(([first]) => first?.kind === 'paragraph').length > 1;
  return runs.flatMap((run) => unwrapped(run, hasParagraphs));
}

function blockOf(whole: string, at: number, lines: readonly string[]): Block {
  const text = whole.trim().replace(/^(?:> ?)+/, '');
  const depth = whole.replaceAll('\t', '    ').search(/\S/);
  const place = { line: at + 1, isApart: !/[\p{L}\p{N}]/u.test(lines[at - 1] ?? '') };
  const [, hashes, title = ''] = /^(#{1,6})\s+(.*?)(?:\s+#+)?$/.exec(text) ?? [];
  if (hashes) return { ...place, kind: 'heading', depth: hashes.length, text: title };
  if (bullet.test(text)) return { ...place, kind: 'item', depth, text: text.replace(bullet, '') };
  const rule = !endsSentence(text) && underline.exec(lines[at + 1] ?? '');
  return {
    ...place,
    text,
    ...(rule ? { kind: 'heading', depth: rule[1] ? 1 : 2 } : { kind: 'paragraph', depth }),
  };
}

/** Lines with no gap between them are one block if they were wrapped, and else one each. */
function unwrapped(run: readonly Block[], hasParagraphs: boolean): Block[] {
  const isProse = run.some(({ text }) => endsSentence(text) || (leadsIn(text) && text.length >= fullLine));
  const runsOn = run.map(({ text, depth }, at) => {
    const before = run[at - 1];
    if (!before || leadsIn(before.text)) return false;
    if (run[0]?.kind === 'item') return depth > run[0].depth || !leadsIn(text);
    if (endsSentence(before.text)) return false;
    return (
      before.text.endsWith(',') || (isProse && (/^\p{Ll}/u.test(text) || before.text.length >= fullLine))
    );
  });
  const isWrapped = hasParagraphs && runsOn.includes(true) && !run.some(({ text }) => leadsIn(text));
  const blocks: Block[] = [];
  for (const [at, block] of run.entries()) {
    const last = blocks.at(-1);
    if (last && (isWrapped || runsOn[at])) last.text += ` ${block.text}`;
    else blocks.push({ ...block });
  }
  return blocks;
}
