import { type Scope, within } from '../../core/scope.js';
import type { Problem } from './benchmark.js';

/** The task as its agent meets it. */
export async function openedTask({ task, opening }: Problem, scope: Scope): Promise<Problem['task']> {
  return opening ? { ...task, input: await opening(within(scope, 'opening')), listedAs: task.input } : task;
}
