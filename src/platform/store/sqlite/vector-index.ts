import { mean } from '../../statistics/paired-interval.js';
import { expectLength } from '../vector-length.js';

interface IndexedVector {
  id: string;
  /** The vector is `scale` times these. */
  bytes: Int8Array;
  scale: number;
}

/** Up to this many vectors, the search is exact but for rounding. */
const shortlisted = 1000;

/** Finds near vectors in two steps: a shortlist by one bit for each dimension, then cosines at eight bits. */
export class VectorIndex {
  readonly #entries: IndexedVector[] = [];
  readonly #places = new Map<string, number>();
  /** The mean of the first `shortlisted`. Lessons on one trade lie close together, so plain signs would agree. */
  #centre?: Float32Array;
  #bits = new Int32Array(0);

  put(id: string, vector: Float32Array): void {
    expectLength(vector, this.#entries[0]?.bytes.length);
    const place = this.#places.get(id) ?? this.#entries.length;
    this.#places.set(id, place);
    this.#entries[place] = { id, ...rounded(vector) };
    if (this.#centre) this.#sign(place, this.#centre);
    else if (this.#entries.length > shortlisted) {
      const centre = vector.map((_, at) =>
        mean(this.#entries.map(({ bytes, scale }) => (bytes[at] as number) * scale)),
      );
      for (const at of this.#entries.keys()) this.#sign(at, centre);
      this.#centre = centre;
    }
  }

  /** The ids with a cosine of at least `floor`, best first. */
  near(query: Float32Array, floor: number): string[] {
    expectLength(query, this.#entries[0]?.bytes.length);
    return (this.#centre ? this.#shortlist(signsOf(query, 1, this.#centre)) : this.#entries)
      .map(({ id, bytes, scale }) => ({ id, cosine: scale * dot(bytes, query) }))
      .filter(({ cosine }) => cosine >= floor)
      .sort((a, b) => b.cosine - a.cosine)
      .map(({ id }) => id);
  }

  #sign(place: number, centre: Float32Array): void {
    const { bytes, scale } = this.#entries[place] as IndexedVector;
    const signs = signsOf(bytes, scale, centre);
    if (this.#bits.length <= place * signs.length) {
      const larger = new Int32Array(2 * this.#entries.length * signs.length);
      larger.set(this.#bits);
      this.#bits = larger;
    }
    this.#bits.set(signs, place * signs.length);
  }

  #shortlist(signs: Int32Array): IndexedVector[] {
    const distances = distancesTo(signs, this.#bits, this.#entries.length);
    const counts = new Int32Array(32 * signs.length + 1);
    for (let at = 0; at < distances.length; at++) (counts[distances[at] as number] as number)++;
    let farthest = -1;
    let taken = 0;
    while (taken < shortlisted) {
      farthest++;
      taken += counts[farthest] as number;
    }
    const chosen: IndexedVector[] = [];
    for (let at = 0; at < distances.length; at++)
      if ((distances[at] as number) <= farthest) chosen.push(this.#entries[at] as IndexedVector);
    return chosen;
  }
}

function rounded(vector: Float32Array): Omit<IndexedVector, 'id'> {
  const scale = vector.reduce((most, one) => Math.max(most, Math.abs(one)), 0) / 127;
  const bytes = new Int8Array(vector.length);
  for (let at = 0; at < vector.length; at++) bytes[at] = Math.round((vector[at] as number) / scale);
  return { bytes, scale };
}

function dot(bytes: Int8Array, query: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < bytes.length; at++) sum += (bytes[at] as number) * (query[at] as number);
  return sum;
}

function signsOf(values: Int8Array | Float32Array, scale: number, centre: Float32Array): Int32Array {
  const signs = new Int32Array(Math.ceil(values.length / 32));
  for (let at = 0; at < values.length; at++)
    if ((values[at] as number) * scale > (centre[at] as number)) (signs[at >> 5] as number) |= 1 << at;
  return signs;
}

/** In how many bits each row differs from `signs`. */
function distancesTo(signs: Int32Array, rows: Int32Array, count: number): Uint16Array {
  const distances = new Uint16Array(count);
  for (let row = 0, at = 0; row < count; row++) {
    let distance = 0;
    for (let word = 0; word < signs.length; word++) {
      let bits = (rows[at++] as number) ^ (signs[word] as number);
      bits = (bits - ((bits >>> 1) & 0x55555555)) | 0;
      bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
      distance += Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
    }
    distances[row] = distance;
  }
  return distances;
}
