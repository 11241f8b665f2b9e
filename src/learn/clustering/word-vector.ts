import { isCommon, stemOf } from '../../platform/language/words.js';

const dimensions = 512;

/** Scripts that put no space between words. */
const unspaced =
  /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]+/gu;
const token = /[\p{L}\p{M}\p{N}_@-]+(?:\.[\p{L}\p{M}\p{N}_@-]+)*/gu;
const identifier = /[\p{N}@]/u;
const word = /[\p{L}\p{M}]+/gu;

/**
 * Each term is hashed to two signed places, so that a collision makes two terms at most half alike. No term
 * is weighed by how rare it is: a vector depends on its own text alone, and can be compared with later ones.
 */
export function wordVector(text: string): Float32Array {
  const counts = new Map<string, number>();
  for (const term of termsOf(text)) counts.set(term, (counts.get(term) ?? 0) + 1);
  const vector = new Float32Array(dimensions);
  for (const [term, count] of counts) {
    const hash = hashOf(term);
    for (const half of [hash & 0xffff, hash >>> 16]) {
      const at = (half >>> 1) % dimensions;
      vector[at] = (vector[at] as number) + (half & 1 ? 1 : -1) * (1 + Math.log(count));
    }
  }
  let squares = 0;
  for (const value of vector) squares += value * value;
  // Texts with no word in them are all of one kind.
  if (squares === 0) return vector.fill(dimensions ** -0.5);
  const length = Math.sqrt(squares);
  for (let at = 0; at < dimensions; at++) vector[at] = (vector[at] as number) / length;
  return vector;
}

/** Stems, and in an unspaced script pairs of characters. Common words count only where there is no other. */
function termsOf(text: string): string[] {
  const pairs: string[] = [];
  const spaced = text.normalize('NFKC').replace(unspaced, (run) => {
    const letters = run.match(/[\p{L}\p{M}]/gu) ?? [];
    for (let at = letters.length > 1 ? 1 : 0; at < letters.length; at++) {
      pairs.push(`${letters[at - 1] ?? ''}${letters[at]}`);
    }
    return ' ';
  });
  const words =
    spaced
      .replace(token, (found) => (identifier.test(found) ? '' : found))
      .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
      .toLowerCase()
      .match(word) ?? [];
  const telling = pairs.concat(words.filter((each) => !isCommon(each)).map(stemOf));
  return telling.length > 0 ? telling : words;
}

/** FNV-1a, stirred so that both halves depend on every character. */
function hashOf(term: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < term.length; at++) hash = Math.imul(hash ^ term.charCodeAt(at), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x21f0aaad);
  return (hash ^ (hash >>> 15)) >>> 0;
}
