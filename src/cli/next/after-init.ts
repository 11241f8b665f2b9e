import { teamFileName } from '../../lessons/team/team-file.js';
import type { NextStep } from '../command.js';
import type { Outcome } from '../views/init.js';
import { modelStep } from './model.js';

export function afterInit({ trajectories, lessons, awaitsTrust }: Outcome, hasModel: boolean): NextStep {
  if (awaitsTrust)
    return {
      purpose: `Next, read your team's lessons in ${teamFileName}, and trust them if you agree:`,
      command: ['trust', teamFileName],
    };
  if (lessons.candidate > 0)
    return { purpose: 'Next, review the candidate lessons one by one, in a terminal:', command: ['init'] };
  if (lessons.quarantined > 0)
    return { purpose: 'Next, see why some lessons were quarantined:', command: ['lessons', 'list'] };
  if (trajectories === 0)
    return { purpose: 'After a few sessions with your agent, learn from their logs:', command: ['init'] };
  if (!hasModel && lessons.active + lessons.proven === 0)
    return modelStep('init', 'find rules in what you told your coding agent');
  return {
    purpose:
      '`unrepeat lessons share` writes the approved lessons to a file for your team. After a few more sessions, see whether the mistakes have stopped:',
    command: ['lessons', 'list', '--mistakes'],
  };
}
