import { endsSentence, type MarkdownLine, markdownLines } from './markdown.js';

/** A heading, a list's item or a paragraph, on one line. */
export type Block = MarkdownLine;

/** An editor wraps no line that is shorter. */
const fullLine = 60;

export const leadsIn = (text: string): boolean => /[:：][*_]*$/.test(text);

/** The blocks of plain text or Markdown, with wrapped lines joined. */
export async function blocksOf(text: string): Promise<Block[]> {
  const runs: Block[][] = [];
  for (const block of await markdownLines(text)) {
    if (block.isApart || block.kind !== 'paragraph' || runs.at(-1)?.[0]?.kind === 'heading') runs.push([]);
    runs.at(-1)?.push(block);
  }
  const hasParagraphs = runs.filter(([first]) => first?.kind === 'paragraph').length > 1;
  return runs.flatMap((run) => unwrapped(run, hasParagraphs));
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
