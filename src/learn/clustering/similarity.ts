/** The dot product, which for vectors of length 1 is their cosine: 1 for the same, about 0 for unrelated. */
export function similarity(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  let at = 0;
  // Four at a time, since the loop's own upkeep costs as much as a product.
  for (const end = a.length - 3; at < end; at += 4) {
    sum +=
      (a[at] as number) * (b[at] as number) +
      (a[at + 1] as number) * (b[at + 1] as number) +
      (a[at + 2] as number) * (b[at + 2] as number) +
      (a[at + 3] as number) * (b[at + 3] as number);
  }
  for (; at < a.length; at++) sum += (a[at] as number) * (b[at] as number);
  return sum;
}

/** The first of the most similar. Among no vectors, `at` is -1 and `similarity` is -Infinity. */
export function nearest(
  vector: Float32Array,
  vectors: readonly Float32Array[],
): { at: number; similarity: number } {
  let found = { at: -1, similarity: -Infinity };
  vectors.forEach((other, at) => {
    const alike = similarity(vector, other);
    if (alike > found.similarity) found = { at, similarity: alike };
  });
  return found;
}

/** Its similarity to a vector is the mean of theirs. There must be at least one. */
export function meanOf(vectors: readonly Float32Array[]): Float32Array {
  const sum = new Float32Array((vectors[0] as Float32Array).length);
  for (const vector of vectors) {
    for (let at = 0; at < sum.length; at++) sum[at] = (sum[at] as number) + (vector[at] as number);
  }
  for (let at = 0; at < sum.length; at++) sum[at] = (sum[at] as number) / vectors.length;
  return sum;
}
