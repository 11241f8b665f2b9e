import { UnrepeatError } from '../../core/errors.js';

export function expectLength({ length }: Float32Array, known = length): void {
  if (length === known) return;
  throw new UnrepeatError(
    `The embedder returned vectors of length ${length}, but the stored ones have length ${known}. Give each embedding model a name of its own.`,
  );
}
