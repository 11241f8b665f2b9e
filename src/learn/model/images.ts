import { Outage } from '../../core/errors.js';
import type { Model } from '../../core/model.js';
import type { Scope } from '../../core/scope.js';
import type { Step } from '../../core/trial.js';

const mostImages = 4;
/** Images are not counted when a prompt is fitted, so they go only where there is room to spare. */
const smallestContext = 40_000;

/** The images nearest to the steps that matter, or else to the end, in the trajectory's order. */
export function imagesNear(steps: readonly Step[], keep: readonly number[]): string[] {
  const marks = keep.length > 0 ? keep : [steps.at(-1)?.index ?? 0];
  const all = steps.flatMap(({ index, images = [] }) =>
    images.map((url) => ({ url, distance: Math.min(...marks.map((mark) => Math.abs(mark - index))) })),
  );
  const chosen = all.toSorted((a, b) => a.distance - b.distance).slice(0, mostImages);
  return all.filter((image) => chosen.includes(image)).map(({ url }) => url);
}

/** No provider says beforehand whether a model can see, so a request that is rejected goes again as text. */
export async function whereSeen<T>(
  model: Model,
  images: readonly string[],
  scope: Scope,
  ask: (images?: readonly string[]) => Promise<T>,
): Promise<T> {
  if (images.length === 0 || model.blind || model.contextSize < smallestContext) return ask();
  try {
    return await ask(images);
  } catch (error) {
    if (!(error instanceof Outage && error.kind === 'rejected')) throw error;
    const answer = await ask();
    scope.emit({ type: 'warning', message: `${model.name} refused a run's images, and read only its text.` });
    return answer;
  }
}
