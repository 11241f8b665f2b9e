import { unique } from '../../../core/lists.js';
import type { Step } from '../../../core/trial.js';
import { type Detector, findingType } from '../detector.js';
import type { Run } from '../run.js';

const type = findingType({
  kind: 'user-left',
  name: 'The user said yes and left before the agent could act',
  definition: 'The agent asked for confirmation, and the conversation ended on the answer.',
  blame: 'user',
});

const question = /\b(?:confirm|proceed|go ahead|shall I|should I)\b/i;
const handOver = /transfer|human|supervisor|escalat/i;
const consent = /^\W*(?:yes|yeah|yep|sure)\b|\b(?:go ahead|please proceed|I confirm|let['’]s proceed)\b/i;

/** The user's last word, where it is a yes to the agent's question and the agent got no further turn. */
export function partingYes({ steps, ending }: Run): Step | undefined {
  const [asked, answered] = steps.slice(-2);
  if (ending && ending !== 'finished') return undefined;
  if (asked?.role !== 'assistant' || answered?.role !== 'user' || answered.injected) return undefined;
  if (handOver.test(answered.text)) return undefined;
  return question.test(asked.text) && consent.test(answered.text) ? answered : undefined;
}

/** It takes the place of the omissions. Without a right answer, it is weighed like any other finding. */
export const userLeft: Detector = function* (run) {
  const said = partingYes(run);
  const missing = unique(run.answer?.missing.map(({ name }) => name) ?? []);
  if (!said || (run.answer && missing.length === 0)) return;
  const lack = missing.length > 0 ? ` to call ${missing.join(' and ')}` : '';
  const reason = `The user agreed and ended the conversation, so the agent had no turn${lack}.`;
  yield { type, step: said.index, reason, conclusive: missing.length > 0 };
};
