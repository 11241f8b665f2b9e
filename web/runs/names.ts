import type { ReadRun } from '../../src/browse/trajectories.js';
import type { Listing } from '../../src/core/catalogue.js';
import { runName } from '../format.js';

export const listedName = ({
  id,
  task,
  trial,
  isSubAgent,
}: Pick<Listing, 'id' | 'task' | 'trial' | 'isSubAgent'>): string =>
  isSubAgent ? `Sub-agent ${id.slice(0, 8)}` : runName(id, task, trial);

export const nameOf = ({ id, trajectory, source }: ReadRun): string =>
  listedName({
    id,
    task: trajectory.task.id,
    trial: source.trial,
    isSubAgent: source.parent !== undefined || undefined,
  });
