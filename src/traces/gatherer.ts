import { addTo } from '../core/lists.js';
import { mebibyte } from '../platform/files/text-file.js';
import type { Piece, SpreadFormat } from './format.js';

export interface FileLine {
  file: string;
  line: number;
}

/** The pieces of one trajectory, and where the first was. */
export interface Group extends FileLine {
  format: SpreadFormat<unknown>;
  values: unknown[];
  /** For each record that could not be read, how many values came before it. */
  gaps?: number[];
}

interface Held extends Group {
  key: string;
  size: number;
  /** The file that each piece's id came from. */
  ids: Map<string, string>;
  files: Set<string>;
  conversation?: string;
}

/** Past this many bytes of records, the group that has waited longest for a piece is taken as complete. */
const maxHeld = 48 * mebibyte;

const mostRemembered = 1_000_000;

/** Holds the pieces of trajectories until no more can come. Each method returns the groups that it completed. */
export class Gatherer {
  /** The one that was added to last comes last. */
  readonly #held = new Map<string, Held>();
  readonly #conversations = new Map<string, Set<Held>>();
  /** Groups that two files both claim. Which file a third one continues cannot be told, so each stays apart. */
  readonly #ambiguous = new Set<string>();
  /** Groups that were taken as complete only to make room. */
  readonly #evicted = new Set<string>();
  #local?: Group;
  #size = 0;
  /** The file in which a record has been lost since the last piece. */
  #gapIn?: string;

  add(format: SpreadFormat<unknown>, piece: Piece<unknown>, place: FileLine, size: number): Group[] {
    if (piece.group === undefined) return this.#addLocal(format, piece.value, place);
    const done: Group[] = [];
    const shared = `${format.name} ${piece.group}`;
    const rival = this.#held.get(shared);
    if (rival && piece.id !== undefined && (rival.ids.get(piece.id) ?? place.file) !== place.file) {
      if (rival.files.size === 1) this.#ambiguous.add(shared);
      done.push(this.#release(rival));
    }
    const key = this.#ambiguous.has(shared) ? `${shared} ${place.file}` : shared;
    const earlier = this.#held.get(key);
    if (earlier && format.opens?.(piece.value, earlier.values)) done.push(this.#release(earlier));
    const held = this.#hold(
      this.#held.get(key) ?? { ...place, format, key, values: [], size: 0, ids: new Map(), files: new Set() },
      piece,
      place.file,
      size,
    );
    for (const oldest of this.#size > maxHeld ? this.#held.values() : []) {
      if (this.#size <= maxHeld * 0.9 || oldest === held) break;
      done.push(this.#release(oldest));
      if (this.#evicted.size < mostRemembered) this.#evicted.add(oldest.key);
    }
    return done;
  }

  /** True for the first new piece of a group that had to be given up before its end. */
  isLate(format: SpreadFormat<unknown>, { group }: Piece<unknown>): boolean {
    return group !== undefined && this.#evicted.delete(`${format.name} ${group}`);
  }

  /** The lost record may have belonged to the pieces before it, or to those after it. */
  markGap(file: string): void {
    this.#local?.gaps?.push(this.#local.values.length);
    this.#gapIn = file;
  }

  /** At the end of a file or an array. */
  endList(): Group[] {
    const done = this.#local ? [this.#local] : [];
    this.#local = undefined;
    return done;
  }

  *end(): Iterable<Group> {
    yield* this.endList();
    for (const held of this.#held.values()) yield this.#release(held);
  }

  #addLocal(format: SpreadFormat<unknown>, value: unknown, place: FileLine): Group[] {
    const local = this.#local;
    const done =
      local && (local.format !== format || format.opens?.(value, local.values)) ? this.endList() : [];
    this.#local ??= { ...place, format, values: [], gaps: this.#gapIn === place.file ? [0] : [] };
    this.#gapIn = undefined;
    this.#local.values.push(value);
    return done;
  }

  #hold(held: Held, { value, id, conversation }: Piece<unknown>, file: string, size: number): Held {
    held.values.push(value);
    held.files.add(file);
    if (id !== undefined) held.ids.set(id, file);
    if (conversation !== undefined && held.conversation === undefined) {
      held.conversation = conversation;
      addTo(this.#conversations, conversation, held);
    }
    held.size += size;
    this.#size += size;
    this.#held.delete(held.key);
    this.#held.set(held.key, held);
    return held;
  }

  /** Takes the rest of its conversation along. */
  #release(held: Held): Group {
    const together = [
      ...((held.conversation !== undefined && this.#conversations.get(held.conversation)) || [held]),
    ];
    if (held.conversation !== undefined) this.#conversations.delete(held.conversation);
    for (const { key, size } of together) {
      this.#held.delete(key);
      this.#size -= size;
    }
    return {
      file: held.file,
      line: held.line,
      format: held.format,
      values: together.flatMap(({ values }) => values),
    };
  }
}
