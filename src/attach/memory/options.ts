import { UsageError } from '../../core/errors.js';
import type { EmbedderLike } from '../../platform/models/embedding/to-encoder.js';
import { checkKinds, type Personal } from '../../platform/redaction/personal.js';
import type { MemoryWatch } from './watcher.js';

export const modes = ['on', 'shadow', 'off'] as const;
export type Mode = (typeof modes)[number];

export interface MemoryOptions {
  /** A SQLite file or a `postgres://` URL. The default is `UNREPEAT_STORE` or `.unrepeat/store.db`; beside `lessons`, it is none. */
  store?: string;
  /** Scopes what is stored and recalled. The default is `UNREPEAT_AGENT` or `default`. */
  agent?: string;
  /** A file from `lessons export`, to serve in place of the store's lessons. It is read once. */
  lessons?: string;
  /** `shadow` records what it would have added, and adds nothing. `UNREPEAT_MODE` can lower this, and never raise it. No mode lifts an approval guard. */
  mode?: Mode;
  /** Also serve lessons that nobody has approved. */
  candidates?: boolean;
  /**
   * The share of conversations from which each lesson is withheld at random, so that its effect can be measured.
   * A lesson that helps is promoted, and one that harms is retired. It measures candidates only with `candidates`.
   */
  holdout?: number;
  /** A hard cap on all the advice in one conversation. The default is 400, and 200 more for each of `examples`. */
  maxTokens?: number;
  /** Also find lessons by meaning. The user's messages are sent to it. */
  embedder?: EmbedderLike;
  /** The least cosine at which a lesson fits a message. The default, 0.3, is meant for the `local` embedder. */
  similarity?: number;
  /** How many reflections on like tasks may follow the lessons. They hold those tasks' details. The default is 0. */
  reflections?: number;
  /**
   * How many like tasks that passed, or that were reported with the right answer, are shown with a conversation's
   * first message. They are other users' runs, less secrets and what `redact` names. The default is 0.
   */
  examples?: number;
  /** Reflection and guards inside a conversation. Both are off by default. */
  watch?: MemoryWatch;
  /** Taken out of what is recorded. Secrets always are. */
  redact?: readonly Personal[];
  /** The longest that a request waits for a store that hangs. An embedder gets half. The default is 3,000. */
  waitMs?: number;
  /** The default is `process.emitWarning`. */
  onWarning?(message: string): void;
}

/** The more careful of the two. A switch that is mistyped was meant to switch something off. */
export function modeOf({ mode = 'on' }: MemoryOptions, warn: (message: string) => void): Mode {
  const ranks = [mode, process.env.UNREPEAT_MODE?.trim().toLowerCase() || 'on'].map((given) => {
    const rank = modes.indexOf(given as Mode);
    if (rank < 0)
      warn(
        `The mode must be on, shadow or off, not ${JSON.stringify(given)}. unrepeat stays off until you correct it.`,
      );
    return rank < 0 ? modes.length - 1 : rank;
  });
  return modes[Math.max(...ranks)] as Mode;
}

const known: Record<keyof MemoryOptions, true> = {
  store: true,
  agent: true,
  lessons: true,
  mode: true,
  candidates: true,
  holdout: true,
  maxTokens: true,
  embedder: true,
  similarity: true,
  reflections: true,
  examples: true,
  watch: true,
  redact: true,
  waitMs: true,
  onWarning: true,
};

/** An option that is misspelt would put the runs in another store, or under another agent. One that holds guards throws. */
export function checkNames(options: MemoryOptions, warn: (message: string) => void): void {
  for (const [name, value] of Object.entries(options).filter(([one]) => !Object.hasOwn(known, one))) {
    if ([name, ...Object.keys(Object(value))].some((one) => /^(?:guard|approv)/i.test(one)))
      throw new UsageError(
        `openMemory has no option "${name}". Guards go in \`watch\`, as in { watch: { guards, approve } }.`,
      );
    warn(
      `openMemory has no option "${name}", and ignores it. Choose from: ${Object.keys(known).join(', ')}.`,
    );
  }
}

export function checkValues(options: MemoryOptions): void {
  checkKinds(options.redact);
  const { holdout = 0, lessons, store = process.env.UNREPEAT_STORE || undefined } = options;
  if (!(typeof holdout === 'number' && holdout >= 0 && holdout < 1))
    throw new UsageError(`holdout must be at least 0 and less than 1, such as 0.2, not ${holdout}.`);
  if (holdout > 0 && lessons !== undefined && store === undefined)
    throw new UsageError(
      'A holdout needs a store, to record which lessons it withheld. Name a store as well as the lessons file.',
    );
  if (options.examples && lessons !== undefined && store === undefined)
    throw new UsageError(
      'Examples come from stored runs, so they need a store. Name a store as well as the lessons file.',
    );
  for (const name of ['maxTokens', 'similarity', 'reflections', 'examples', 'waitMs'] as const) {
    const value = options[name] ?? 0;
    const most = name === 'similarity' ? 1 : 2 ** 31 - 1;
    if (!(value >= 0 && value <= most))
      throw new UsageError(`${name} must be a number from 0 to ${most}, not ${value}.`);
  }
}
