import { addTo, best } from '../../core/lists.js';
import { stemOf, stemsOf, wordsOf } from '../../platform/language/words.js';

/** Of a long request, only the start counts. */
const mostCharacters = 2000;
/** The cosine under which two requests share only a chance word. */
const leastLikeness = 0.1;
/** How much likeness to a request that is already chosen counts against another. */
const varietyWeight = 0.3;
/** Two words in a row, common ones too, tell "how many states" from "which states". They count for less than a word. */
const pairWeight = 0.3;

type Terms = ReadonlySet<string>;

const isPair = (term: string): boolean => term.includes(' ');

function termsIn(whole: string): Terms {
  const request = whole.slice(0, mostCharacters);
  const words = wordsOf(request).map(stemOf);
  return new Set([...stemsOf(request), ...words.slice(1).map((word, at) => `${words[at]} ${word}`)]);
}

/** Finds requests by the words that they share with another. A rare word counts for more. */
export class LikeRequests {
  readonly #terms = new Map<string, Terms>();
  readonly #holders = new Map<string, Set<string>>();

  add(id: string, request: string): void {
    const terms = termsIn(request);
    this.#terms.set(id, terms);
    for (const term of terms) addTo(this.#holders, term, id);
  }

  delete(id: string): void {
    for (const term of this.#terms.get(id) ?? []) {
      this.#holders.get(term)?.delete(id);
      if (this.#holders.get(term)?.size === 0) this.#holders.delete(term);
    }
    this.#terms.delete(id);
  }

  /** The ids, each next the one that is most like the request and least like those before it (Carbonell and Goldstein, 1998). */
  find(request: string, count: number, accepts: (id: string) => boolean): string[] {
    const asked = termsIn(request);
    const words = [...asked].filter((term) => !isPair(term));
    const sharing = new Set(words.flatMap((word) => [...(this.#holders.get(word) ?? [])]));
    const likenessOf = this.#cosineWith(asked);
    const open = [...sharing]
      .filter(accepts)
      .map((id) => ({ id, terms: this.#terms.get(id) as Terms }))
      .map((one) => ({ ...one, likeness: likenessOf(one.terms), overlap: 0 }))
      .filter(({ likeness }) => likeness >= leastLikeness)
      .sort((a, b) => b.likeness - a.likeness || textOf(a.terms).localeCompare(textOf(b.terms), 'en'))
      .slice(0, 10 * count);
    const chosen: string[] = [];
    while (chosen.length < count) {
      const next = best(open, ({ likeness, overlap }) => likeness - varietyWeight * overlap);
      if (!next) break;
      chosen.push(next.id);
      open.splice(open.indexOf(next), 1);
      const overlapOf = this.#cosineWith(next.terms);
      for (const one of open) one.overlap = Math.max(one.overlap, overlapOf(one.terms));
    }
    return chosen;
  }

  #cosineWith(ours: Terms): (theirs: Terms) => number {
    const whole = this.#weight(ours);
    return (theirs) =>
      this.#weight([...ours].filter((term) => theirs.has(term))) / Math.sqrt(whole * this.#weight(theirs));
  }

  /** The sum of the inverse frequencies. A term that no request has counts as one that one has. */
  #weight(terms: Iterable<string>): number {
    let weight = 0;
    for (const term of terms) {
      const rarity = Math.log(1 + this.#terms.size / (this.#holders.get(term)?.size ?? 1));
      weight += isPair(term) ? pairWeight * rarity : rarity;
    }
    return weight;
  }
}

/** Ties go by the words, since ids differ from store to store. */
const textOf = (terms: Terms): string => [...terms].join();
