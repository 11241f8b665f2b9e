import { endsSentence } from './markdown.js';
import { type Block, blocksOf, leadsIn } from './outline.js';

/** Words by which a heading turns round what stands under it. */
export const forbids = (text: string): boolean =>
  /\b(?:never|not|no|avoid|don['’]?ts?|cannot|forbidden|prohibited|banned|disallowed)\b|n['’]t\b/i.test(text);

const bold = /^(\*\*|__)((?:(?!\1).)+)\1(:?)$/;
const plain = (text: string): string => text.replace(bold, '$2$3');

/**
 * What a text states, each statement whole and after the headings and lead-ins that govern it, as in
 * "Never: lie". A title is left out, and so is a lead-in that only calls the list by one of its `names`.
 */
export async function statementsIn(
  text: string,
  names: readonly string[],
): Promise<{ line: number; text: string }[]> {
  const naming = new RegExp(`\\b(?:${names.join('|')})[\\s:.*_]*$`, 'i');
  const isName = ({ text }: Block): boolean => naming.test(text) && !forbids(text);
  const blocks = withoutTitle(await blocksOf(text), isName);
  const statements: { line: number; text: string }[] = [];
  const open: Block[] = [];
  for (const [at, block] of blocks.entries()) {
    while (open.length > 0 && !governs(open.at(-1) as Block, block, blocks)) open.pop();
    const parent = open.at(-1);
    const next = blocks[at + 1];
    const last = statements.at(-1);
    const isSentence = block.kind === 'item' && endsSentence(block.text);
    if (last && last.line === parent?.line) last.text += ` ${block.text}`;
    else if (next && governs(block, next, blocks) && !isSentence) open.push(block);
    else {
      const leads = open.filter((one) => one.kind === 'item' || !isName(one));
      const labels = leads.map((one) => `${plain(one.text).replace(/[.:：]$/, '')}: `);
      statements.push({ line: block.line, text: labels.join('') + plain(block.text) });
      // The details of an item that is a sentence belong to it.
      if (isSentence) open.push(block);
    }
  }
  return statements;
}

function governs(lead: Block, block: Block, blocks: readonly Block[]): boolean {
  if (lead.kind === 'heading') return block.kind !== 'heading' || block.depth > lead.depth;
  if (block.kind === 'heading') return false;
  if (block.depth > lead.depth + 1) return true;
  if (lead.kind === 'item') return false;
  const first = blocks[blocks.indexOf(lead) + 1] as Block;
  if (first.kind === 'item') return block.kind === 'item';
  return isLabel(lead) && !isLabel(block) && (first.isApart || !block.isApart);
}

const isLabel = ({ kind, text }: Block): boolean =>
  kind === 'paragraph' && (leadsIn(text) || (bold.test(text) && !endsSentence(text)));

const isBare = ({ kind, text }: Block): boolean =>
  kind === 'paragraph' && !endsSentence(text) && !leadsIn(text);

/** A title is the only heading of its level, or lines that are no sentences and are unlike what follows them. */
function withoutTitle(blocks: readonly Block[], isName: (block: Block) => boolean): readonly Block[] {
  const [first, ...rest] = blocks;
  if (!first || first.kind === 'item' || forbids(first.text) || leadsIn(first.text)) return blocks;
  if (first.kind === 'heading')
    return rest.some(({ kind, depth }) => kind === 'heading' && depth <= first.depth) ? blocks : rest;

  const body = rest.findIndex(({ isApart, kind }) => isApart || kind !== 'paragraph') + 1;
  const top = blocks.slice(0, body);
  const below = blocks.slice(body);
  const isOneOfSeveralLists = below[0]?.kind === 'item' && below.some(({ kind }) => kind === 'paragraph');
  const isUnlike = !below.some(isBare) && !isOneOfSeveralLists;
  if (body > 0 && isUnlike && top.every((one) => isBare(one) && !forbids(one.text))) return below;
  // A longer line that ends in a name may be a statement, as "Follow the rules" is.
  const isTitle = isBare(first) && isName(first) && (first.text.split(' ').length <= 2 || !rest.some(isBare));
  return isTitle ? rest : blocks;
}
