import type { Model } from '../../core/model.js';
import { seedAt } from '../../core/scope.js';

/** Gives each place in a job its own seed. Methods get the same ones, so that they can be compared in pairs. */
export function seeded(model: Model, seed: number): Model {
  return {
    ...model,
    generate: (request, scope) => model.generate({ ...request, seed: seedOf(scope.path, seed) }, scope),
  };
}

export function seedOf(path: readonly string[], seed: number): number {
  const place = path.filter((segment) => !segment.startsWith('method:'));
  return seedAt(place, seed);
}
