import { fingerprint } from '../../core/json.js';
import type { LastingCall, Scene, Tool } from '../../core/scene.js';
import { changedPaths, type Leaves, snapshotOf } from '../../core/snapshot.js';
import { graver, type Unrestored } from '../../core/unrestored.js';

const valueAt = (leaves: Leaves, path: string): string => fingerprint(leaves.get(path), 12);

/** Finds out whether one attempt's scene lacks what a call of an earlier attempt, which is not made again, had set. */
export class ResetScene {
  readonly #scene: Scene;
  readonly #opening: Leaves;
  #unrestored?: Unrestored;
  #skipped?: LastingCall;

  /** `opening` is the scene's state before the attempt. */
  constructor(scene: Scene, opening: Leaves, earlier: Iterable<LastingCall>) {
    this.#scene = scene;
    this.#opening = opening;
    for (const call of earlier) if (this.#lacks(call)) this.#doubt(call, true);
  }

  unrestored(): Unrestored | undefined {
    return graver(this.#unrestored, this.#scene.unrestored?.());
  }

  /** Makes a call, and says what it changed in the state. */
  async watch(run: () => unknown): Promise<{ value: unknown; changes: LastingCall['changes'] }> {
    const { leaves: before } = await snapshotOf(this.#scene);
    const value = await run();
    const { leaves: after } = await snapshotOf(this.#scene);
    const changes = changedPaths(before, after)
      .filter((path) => after.get(path) !== this.#opening.get(path))
      .map((path) => ({ path, without: [valueAt(before, path), valueAt(this.#opening, path)] }));
    return { value, changes };
  }

  /** The attempt made this call again, and got the earlier result. A check that forbids the call would not see it. */
  noteSkipped(call: LastingCall): void {
    this.#skipped = call;
    if (this.#lacks(call)) this.#doubt(call, false);
  }

  /** A scene may keep more than its state shows, such as a session. A later call then fails for want of it. */
  watched(run: Tool['run']): Tool['run'] {
    return async (input, scope) => {
      try {
        return await run(input, scope);
      } catch (error) {
        if (this.#skipped) this.#doubt(this.#skipped, true);
        throw error;
      }
    };
  }

  #lacks({ changes = [] }: LastingCall): boolean {
    return changes.some(({ path, without }) => without.includes(valueAt(this.#opening, path)));
  }

  #doubt({ name }: LastingCall, isPassSound: boolean): void {
    const reason = `An earlier attempt called ${name}, which is not run again, so this attempt's scene lacks what that call set. Have the scene's state() read external effects from where they happened.`;
    this.#unrestored = graver(this.#unrestored, { reason, isPassSound });
  }
}
