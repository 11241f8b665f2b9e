import { UsageError } from '../../core/errors.js';
import type { Method } from '../methods/method.js';

/** Before each method that learns come its copies that learn from fewer tasks, named as `lessons@20`. */
export function withCurve(methods: readonly Method[], curve: readonly number[] = []): Method[] {
  const learns = ({ learning, trained }: Method): boolean => Boolean(learning) && trained !== 'needed';
  if (curve.length > 0 && !methods.some(learns))
    throw new UsageError(
      'A learning curve needs a method that learns. Add examples or lessons to --methods.',
    );
  const sizes = [...new Set(curve)].sort((a, b) => a - b);
  return methods.flatMap((method) => [
    ...(learns(method) ? sizes : []).map((size) => ({
      ...method,
      name: `${method.name}@${size}`,
      trainsOn: size,
    })),
    method,
  ]);
}

export function checkCurve(curve: readonly number[] = [], trainingTasks: number): void {
  if (curve.some((size) => !(Number.isInteger(size) && size > 0 && size < trainingTasks)))
    throw new UsageError(
      `Each size in --curve must be under the ${trainingTasks} training tasks, which are its last point. Lower it, or raise --train.`,
    );
}

/** The method that a point of the curve is a copy of. */
export const curveOf = (name: string): string => name.replace(/@\d+$/, '');
