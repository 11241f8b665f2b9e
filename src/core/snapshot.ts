import type { Scene } from './scene.js';

/** Each plain value in a state, as text, by the path that leads to it. */
export type Leaves = ReadonlyMap<string, string>;

export interface Snapshot {
  /** The scene's own object, which later calls may change. */
  state: unknown;
  leaves: Leaves;
}

/** A state that cannot be read before the attempt has ended counts as none. */
export async function snapshotOf(scene: Scene): Promise<Snapshot> {
  try {
    const state = await scene.state?.();
    return { state, leaves: leavesIn(state) };
  } catch {
    return { state: undefined, leaves: new Map() };
  }
}

/** Unlike JSON, it sees into a `Map` or a `Set`. */
export function leavesIn(state: unknown): Leaves {
  const leaves = new Map<string, string>();
  const add = (path: string, value: unknown): void => {
    if (value instanceof Map || value instanceof Set) add(`${path}/entries`, [...value]);
    else if (value instanceof Date) leaves.set(path, `date ${value.getTime()}`);
    else if (typeof value === 'object' && value !== null)
      for (const [key, part] of Object.entries(value)) add(`${path}/${key}`, part);
    else if (value !== undefined) leaves.set(path, `${typeof value} ${String(value)}`);
  };
  add('', state);
  return leaves;
}

export function changedPaths(before: Leaves, after: Leaves): string[] {
  const paths = new Set([...before.keys(), ...after.keys()]);
  return [...paths].filter((path) => before.get(path) !== after.get(path));
}
