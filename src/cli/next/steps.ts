import type { NextStep } from '../command.js';
// The steps that several commands share. Each gives nothing where it does not fit.
import { counted } from '../views/text.js';
import type { Situation } from './situation.js';

export const learnStep: NextStep = { purpose: 'Next, find what keeps going wrong:', command: ['learn'] };

export const browseStep: NextStep = {
  purpose: 'Next, browse the runs, failure types and lessons in the web UI:',
  command: ['serve'],
};

export function hooksStep({ needsHooks }: Situation): NextStep | undefined {
  if (!needsHooks) return undefined;
  return {
    purpose: 'Next, review the lessons and install the hooks that give them to your coding agent:',
    command: ['init'],
  };
}

export function reviewStep({ candidates }: Situation): NextStep | undefined {
  if (candidates.length === 0) return undefined;
  return {
    purpose: `Next, review ${counted(candidates.length, 'candidate lesson')}. An agent gets a lesson only once it is approved:`,
    command: ['lessons', 'list'],
  };
}

export function deliverStep(situation: Situation): NextStep | undefined {
  if (situation.approved === 0 || situation.isAttached) return undefined;
  return (
    hooksStep(situation) ?? {
      purpose:
        'Next, give the approved lessons to your agent. `unrepeat serve --upstream URL` adds them to its requests as a proxy, or this prints them for its system prompt:',
      command: ['lessons', 'export'],
    }
  );
}

/** After a change to the lessons, or a test of them. */
export const lessonsStep = (situation: Situation): NextStep | undefined =>
  deliverStep(situation) ?? reviewStep(situation);

export function approveStep(id: string): NextStep {
  return { purpose: 'Next, approve it if you agree with it:', command: ['lessons', 'approve', id] };
}

/** Under the list of all lessons. */
export function listStep(situation: Situation, lessons: number): NextStep | undefined {
  const [first, ...others] = situation.candidates;
  if (!first) return lessons === 0 && situation.hasRuns ? learnStep : deliverStep(situation);
  return {
    purpose: `${counted(others.length + 1, 'candidate is', 'candidates are')} waiting for review. \`unrepeat show ID\` gives a lesson's evidence, and \`unrepeat prove\` tests it with a model. Next, approve each that you agree with, like this:`,
    command: ['lessons', 'approve', first.id],
  };
}
