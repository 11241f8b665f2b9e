import { directionsText } from '../../core/advice.js';
import type { Note } from '../../core/conversation.js';
import { UnrepeatError } from '../../core/errors.js';
import type { Store } from '../../core/store.js';
import type { Reference, Verdict } from '../../core/trial.js';
import type { RecordedUpdate } from '../../core/upkeep.js';
import {
  impersonal,
  impersonalId,
  type Personal,
  withoutPersonal,
} from '../../platform/redaction/personal.js';
import type { Conversation } from './conversation.js';

export interface RecorderOptions {
  open(): Promise<Store>;
  redact: readonly Personal[];
  onFailure(error: unknown): void;
  onRecovery(): void;
}

const delayMs = 250;
const retryMs = 5000;
/** Characters in one transaction, which is also how long the host's thread is held. */
const batchSize = 400_000;
/** While the store cannot be reached, the oldest are dropped past this many characters, or outcomes. */
const most = { size: 128_000_000, outcomes: 100_000 };

/** Their retries do not keep the process alive, so each gets one more when nothing else does. */
const failing = new Set<Recorder>();

function lastTry(): void {
  for (const recorder of failing) void recorder.flush();
}

/** Writes conversations and outcomes behind the host's back, and keeps them while the store cannot take them. */
export class Recorder {
  readonly #options: RecorderOptions;
  /** With the size that each was counted at. */
  readonly #changed = new Map<Conversation, number>();
  readonly #outcomes: { id: string; verdict: Verdict; reference?: Reference }[] = [];
  #size = 0;
  #timer?: NodeJS.Timeout;
  #writing: Promise<boolean> = Promise.resolve(true);
  #next?: Promise<boolean>;

  constructor(options: RecorderOptions) {
    this.#options = options;
  }

  get isFailing(): boolean {
    return failing.has(this);
  }

  keep(conversation: Conversation): void {
    this.#size += conversation.size - (this.#changed.get(conversation) ?? 0);
    this.#changed.set(conversation, conversation.size);
    if (this.#size > most.size) this.#take(this.#size - most.size);
    this.#schedule();
  }

  report(id: string, verdict: Verdict, reference?: Reference): void {
    if (this.#outcomes.length < most.outcomes)
      this.#outcomes.push({ id, ...impersonal({ verdict, reference }, this.#options.redact) });
    this.#schedule();
  }

  /** True when all that was waiting is stored. */
  flush(): Promise<boolean> {
    this.#next ??= this.#writing.then(() => {
      clearTimeout(this.#timer);
      this.#next = undefined;
      this.#timer = undefined;
      this.#writing = this.#write();
      return this.#writing;
    });
    return this.#next;
  }

  /** One last try. */
  async close(): Promise<void> {
    await this.flush();
    clearTimeout(this.#timer);
    this.#timer = undefined;
    failing.delete(this);
  }

  /** The first wait keeps the process alive, so that its last turn is stored. A retry does not. */
  #schedule(): void {
    this.#timer ??= setTimeout(() => this.flush(), this.isFailing ? retryMs : delayMs);
    if (this.isFailing) this.#timer.unref();
  }

  async #write(): Promise<boolean> {
    if (this.#changed.size + this.#outcomes.length === 0) return true;
    let batch: Conversation[] = [];
    try {
      const store = await this.#options.open();
      for (let left = this.#changed.size; left > 0 && this.#changed.size > 0; left -= batch.length) {
        batch = this.#take(batchSize);
        await this.#save(store, batch);
      }
      batch = [];
      for (const { id, verdict, reference } of [...this.#outcomes]) {
        await store.conversations.report(id, verdict, reference);
        this.#outcomes.shift();
      }
      if (this.isFailing) this.#options.onRecovery();
      failing.delete(this);
    } catch (error) {
      if (failing.size === 0) process.off('beforeExit', lastTry).once('beforeExit', lastTry);
      failing.add(this);
      this.#options.onFailure(error);
      for (const conversation of batch) this.keep(conversation);
      this.#schedule();
    }
    return !this.isFailing;
  }

  /** An error that is not the store's is one conversation's, which must not hold up the rest. */
  async #save(store: Store, batch: readonly Conversation[]): Promise<void> {
    try {
      await store.conversations.save(batch.map((conversation) => this.#redacted(conversation.update())));
    } catch (error) {
      if (error instanceof UnrepeatError) throw error;
      if (batch.length === 1) this.#options.onFailure(error);
      else for (const conversation of batch) await this.#save(store, [conversation]);
    }
  }

  #redacted({ state, trace, ...update }: RecordedUpdate): RecordedUpdate {
    const { redact } = this.#options;
    return {
      ...update,
      state: state && {
        ...state,
        id: impersonalId(state.id, redact),
        notes: state.notes.map((note) => impersonalNote(note, redact)),
        interventions: state.interventions?.map(({ sign, note, call, ...rest }) => ({
          ...rest,
          ...impersonal({ sign, note, call }, redact),
        })),
      },
      trace: trace && withoutPersonal(trace, redact),
    };
  }

  /** The oldest, up to about this size. */
  #take(size: number): Conversation[] {
    const taken: Conversation[] = [];
    const goal = this.#size - size;
    for (const [conversation, own] of this.#changed) {
      if (this.#size <= goal) break;
      this.#changed.delete(conversation);
      this.#size -= own;
      taken.push(conversation);
    }
    return taken;
  }
}

/** Of a note, only the directions can quote the user. */
function impersonalNote(note: Note, kinds: readonly Personal[]): Note {
  if (!note.directions) return note;
  const directions = impersonal(note.directions, kinds);
  const text = note.text.replace(directionsText(note.directions), () => directionsText(directions));
  return { ...note, text, directions };
}
