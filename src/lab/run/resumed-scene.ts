import { UnrepeatError } from '../../core/errors.js';
import { fingerprint } from '../../core/json.js';
import type { Effect } from '../../core/message.js';
import type { Scene } from '../../core/scene.js';
import { type Leaves, leavesIn, snapshotOf } from '../../core/snapshot.js';
import { graver, type Unrestored } from '../../core/unrestored.js';
import { isRedacted } from '../../platform/redaction/redact.js';

/** What one call did to the scene's state. */
export interface StateChange {
  /** Fingerprints. */
  before: string;
  after: string;
  /** The state after it. */
  state: unknown;
}

const fingerprintOf = (leaves: Leaves): string => fingerprint([...leaves].sort());

const lostBy = (tool: string): string =>
  `The job was resumed after a call of ${tool}, and what that call had set in the scene could not be restored.`;

const redactedIn = (tool: string): string =>
  `The job was resumed, and the journal had redacted a secret in a call of ${tool}.`;

/** Keeps track of how far a scene is from where the calls in the journal had brought it. */
export class ResumedScene {
  readonly #scene: Scene;
  /** The recorded state, while the scene's own differs from it. `isLost` where the call has left no trace there. */
  #behind?: { change: StateChange; tool: string; isLost: boolean };
  /** A tool whose call was not made again as it had been, and which may keep more than the state shows. */
  #skipped?: string;
  /** Writes need no watching until something that a replay does not restore has changed the state. */
  #watchesWrites = false;
  /** A tool whose replayed call lacked a secret that it had held. */
  #redacted?: string;
  #unrestored?: Unrestored;

  constructor(scene: Scene) {
    this.#scene = scene;
  }

  get hasState(): boolean {
    return this.#scene.state !== undefined;
  }

  state(): unknown {
    return this.#behind ? this.#behind.change.state : this.#scene.state?.();
  }

  async fingerprint(): Promise<string> {
    return fingerprintOf((await snapshotOf(this.#scene)).leaves);
  }

  /** The recorded state serves unless the journal has altered it, or a user could change it further. */
  unrestored(): Unrestored | undefined {
    if (!this.#behind) return this.#unrestored;
    const { change, tool } = this.#behind;
    const serves = !this.#scene.user && fingerprintOf(leavesIn(change.state)) === change.after;
    return serves ? this.#unrestored : { reason: lostBy(tool), isPassSound: false };
  }

  doubt(unrestored: Unrestored | undefined): void {
    this.#unrestored = graver(this.#unrestored, unrestored);
  }

  noteSkipped(tool: string): void {
    this.#skipped = tool;
  }

  /** `isWritten` where the scene was given the mark in the secret's place. */
  noteRedacted(tool: string, isWritten: boolean): void {
    this.#redacted = tool;
    if (isWritten) this.doubt({ reason: redactedIn(tool), isPassSound: true });
  }

  /** After a replayed call. */
  async compareWith(change: StateChange, tool: string): Promise<void> {
    this.#watchesWrites = true;
    const now = await this.fingerprint();
    const isLost = this.#behind?.isLost || now === change.before;
    this.#behind = now === change.after ? undefined : { change, tool: this.#behind?.tool ?? tool, isLost };
  }

  /** Before a call that the journal does not have. None may run in a scene that is known to be wrong. */
  prepareFor(description: string, input: unknown): void {
    if (this.#redacted) {
      const reason = redactedIn(this.#redacted);
      const needsSecret = isRedacted(input);
      this.doubt({ reason, isPassSound: !needsSecret });
      if (needsSecret)
        throw new UnrepeatError(
          `${description} was not made, and the task has no verdict. ${reason} Finish the task by hand.`,
        );
    }
    const behind = this.#behind;
    if (behind) this.doubt({ reason: lostBy(behind.tool), isPassSound: false });
    if (behind?.isLost)
      throw new UnrepeatError(
        `${description} was not made, and the task has no verdict. ${lostBy(behind.tool)} Finish the task by hand, and have the scene's state() read external effects from where they happened.`,
      );
    this.#behind = undefined;
    if (this.#skipped) this.doubt({ reason: lostBy(this.#skipped), isPassSound: true });
  }

  async watch<Result>(
    run: () => Promise<Result>,
    effect: Effect,
  ): Promise<{ result: Result; change: StateChange | null }> {
    if (!this.hasState || (effect === 'write' && !this.#watchesWrites))
      return { result: await run(), change: null };
    const before = await this.fingerprint();
    const result = await run();
    const { state, leaves } = await snapshotOf(this.#scene);
    const after = fingerprintOf(leaves);
    if (after === before) return { result, change: null };
    this.#watchesWrites = true;
    return { result, change: { before, after, state } };
  }
}
