import { UnrepeatError } from '../../core/errors.js';

export function expectLength({ length }: Float32Array, known = length): void {
  if (length === known) return;
  throw new UnrepeatError(
    `The embedder gave ${length} numbers, and ${known} before. Give each model a name of its own.`,
  );
}
