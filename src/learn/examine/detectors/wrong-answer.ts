import { shown } from '../../../core/text.js';
import { conclusionOf, originOfConclusion } from '../conclusion.js';
import { type Detector, findingType } from '../detector.js';
import { lastStep } from '../run.js';

const unsaid = findingType({
  kind: 'unsaid-fact',
  name: 'Never told the user a required fact',
  definition: 'The reference lists something that the agent has to say, and no reply holds it.',
});

const wrong = findingType({
  kind: 'wrong-answer',
  name: 'Gave another answer than the reference',
  definition: "The final reply does not hold the reference's output.",
});

const plain = (text: string): string => text.toLowerCase().replaceAll(',', '').replace(/\s+/g, ' ').trim();

/**
 * Words that the reference requires and the agent did not say. An output can be right in other words,
 * so it is not conclusive. A wrong one is charged to the step where it first appears.
 */
export const wrongAnswer: Detector = function* (run) {
  const { mentions = [], output } = run.reference ?? {};
  const step = lastStep(run);
  const replies = mentions.length > 0 ? run.steps.filter(({ role }) => role === 'assistant') : [];
  const said = replies.map(({ text }) => plain(text)).join('\n');
  for (const fact of mentions) {
    if (said.includes(plain(fact))) continue;
    yield { type: unsaid, step, reason: `No reply says ${shown(fact)}.`, conclusive: true };
  }
  if (output && !plain(run.output).includes(plain(output))) {
    const reason = `Answered ${shown(conclusionOf(run))}; the reference has ${shown(output)}.`;
    yield { type: wrong, step: originOfConclusion(run)?.index ?? step, reason };
  }
};
