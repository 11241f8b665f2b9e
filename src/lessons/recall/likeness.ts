import { stemsOf } from '../../platform/language/words.js';

function shared(ours: ReadonlySet<string>, theirs: ReadonlySet<string>): number {
  const both = [...ours].filter((stem) => theirs.has(stem)).length;
  return both / (ours.size + theirs.size - both || 1);
}

/** The share of the words in either text that are in both. */
export const overlap = (a: string, b: string): number => shared(new Set(stemsOf(a)), new Set(stemsOf(b)));

/** Numbers, names from code, quoted words and negations. A rule that differs in one of these is another rule. */
function particularsOf(rule: string): string {
  const found = rule
    .toLowerCase()
    .match(/\d+(?:\.\d+)?|[a-z]+(?:_\w+)+|`[^`\n]+`|"[^"\n]+"|\b(?:not?|never)\b|n['’]t\b/g);
  return [...new Set(found?.map((one) => (/^(?:not?|never|n['’]t)$/.test(one) ? 'not' : one)))].sort().join();
}

export interface Gist {
  particulars: string;
  stems: ReadonlySet<string>;
}

/** A lesson's example plays no part. */
export function gistOf(text: string): Gist {
  const [rule = ''] = text.split('\nExample: ');
  return { particulars: particularsOf(rule), stems: new Set(stemsOf(rule)) };
}

export const isNearDuplicate = (a: Gist, b: Gist): boolean =>
  a.particulars === b.particulars && shared(a.stems, b.stems) >= 0.8;
