/** A step is about one operator, or one item of a list. Whatever a check builds is paid for, so this bounds memory too. */
const maxSteps = 1_000_000;

const charactersPerStep = 16;

/** Counts work and not time, so a check gives the same answer on a busy machine. */
export class Budget {
  #left = maxSteps;

  spend(steps: number): void {
    this.#left -= steps;
    if (this.#left < 0) throw new Error(`The check took more than ${maxSteps.toLocaleString('en')} steps.`);
  }

  spendOnText(characters: number): void {
    this.spend(1 + characters / charactersPerStep);
  }

  /** A long part can be compared afresh at every place in the text. */
  spendOnSearch(text: string, part: string): void {
    this.spendOnText(text.length * Math.ceil((part.length + 1) / 128));
  }
}
