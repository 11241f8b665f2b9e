import type { RunCounts } from './backtest/index.js';
import { unknownTime } from './language/compile-node.js';

const keptRuns = 10;
const fewestUnjudged = 3;

/** The newest runs in which a check had something to judge. They may be added in any order. */
export class LatestRuns {
  #runs: { at: string; counts: RunCounts }[] = [];

  add(at: string, counts: RunCounts): void {
    const oldest = this.#runs[keptRuns - 1];
    if (oldest && at <= oldest.at) return;
    this.#runs = [...this.#runs, { at, counts }].sort((a, b) => (a.at < b.at ? 1 : -1)).slice(0, keptRuns);
  }

  /** Set where it could not judge most of their calls. A run that records no time says nothing of the tool. */
  get warning(): string | undefined {
    const runs = this.#runs.map(({ counts }) => counts);
    const failing = runs.filter(({ reason }) => reason && !reason.includes(unknownTime.reason));
    const calls = runs.reduce((sum, run) => sum + run.calls, 0);
    const unjudged = failing.reduce((sum, run) => sum + run.unjudgedCalls, 0);
    if (unjudged < fewestUnjudged || unjudged < calls / 2) return undefined;
    return `It could not be evaluated on ${unjudged} of its latest ${calls} calls, so a tool may have changed. ${failing[0]?.reason}`;
  }
}
