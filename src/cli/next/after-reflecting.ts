import type { Round } from '../../lab/identity/reflect/index.js';
import type { NextStep } from '../command.js';
import { withoutDryRun } from './step.js';

export function afterReflecting(folder: string, { edits }: Round): NextStep | undefined {
  if (edits.some(({ status }) => status === 'proposed'))
    return { purpose: 'No file was changed. Next, run it for real:', command: withoutDryRun() };
  const waiting = edits.find(({ status }) => status === 'waiting');
  if (waiting)
    return {
      purpose: 'Next, apply each waiting edit that you agree with, like this:',
      command: ['reflect', 'approve', folder, waiting.id],
    };
  if (edits.length === 0) return undefined;
  return {
    purpose: 'Next, review all the edits so far. `unrepeat reflect undo` reverts one:',
    command: ['reflect', 'log', folder],
  };
}
