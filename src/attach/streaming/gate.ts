/**
 * - `shown`: words, which go to the client at once, with all that waits before them.
 * - `waits`: of no use to the client until words follow.
 * - `held`: the start of a call, or the end of the reply. It and all after it wait for the checks.
 */
export type PartKind = 'shown' | 'waits' | 'held';

/** A reply that was stopped after the client had got its start, and the reply that takes its place. */
export interface Splice<Part> {
  sent: readonly Part[];
  held: readonly Part[];
  next: readonly Part[];
}

/** Stands between the words of a stopped reply and those of the next. */
export const paragraphBreak = '\n\n';

/**
 * Lets a reply's words stream, and keeps back all its calls. A call that has no check waits too,
 * since a later one of the same reply may be stopped, and then none of them may run.
 */
export class StreamGate<Part> {
  readonly sent: Part[] = [];
  readonly held: Part[] = [];
  readonly #kindOf: (part: Part) => PartKind;
  #isClosed = false;

  constructor(kindOf: (part: Part) => PartKind) {
    this.#kindOf = kindOf;
  }

  get all(): Part[] {
    return [...this.sent, ...this.held];
  }

  /** Gives what the client may have now. */
  take(parts: readonly Part[]): Part[] {
    const { length } = this.sent;
    for (const part of parts) {
      const kind = this.#isClosed ? 'held' : this.#kindOf(part);
      this.#isClosed = kind === 'held';
      this.held.push(part);
      if (kind === 'shown') for (const one of this.held.splice(0)) this.sent.push(one);
    }
    return this.sent.slice(length);
  }
}
