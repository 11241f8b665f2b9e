import { conclusionOf } from '../conclusion.js';
import { type Detector, findingType } from '../detector.js';
import { lastStep } from '../run.js';

const type = findingType({
  kind: 'gave-up',
  name: 'Gave up',
  definition: 'The run ends with the agent saying that it could not find or finish what was asked.',
});

const surrender =
  /\b(?:I|we)(?: (?:was|were|am|are) (?:unable|not able) to|['’](?:m|re) unable to| (?:could not|couldn['’]t|cannot|can['’]t)) (?:find|determine|locate|retrieve|access|solve|complete|finish)\b|\bunable to determine\b/i;

/** A refusal, such as "I cannot cancel that", may be right, and is not among the signs. */
export const gaveUp: Detector = function* (run) {
  const [said] = surrender.exec(conclusionOf(run)) ?? [];
  if (said) yield { type, step: lastStep(run), reason: `Ends by saying "${said}".` };
};
