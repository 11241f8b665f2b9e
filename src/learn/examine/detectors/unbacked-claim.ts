import { stemOf, wordsOf } from '../../../platform/language/words.js';
import { accepted } from '../actions.js';
import { isWrite } from '../comparison.js';
import { type Detector, findingType } from '../detector.js';

const type = findingType({
  kind: 'unbacked-claim',
  name: 'Said that it was done, with no call behind it',
  definition: 'The agent reported a change although no write had gone through.',
  advice: {
    when: 'you are about to say that something is done',
    rule: 'check that a tool call did it and was not rejected. If none did, make the call first.',
  },
});

const claim = /\b(?:successfully|(?:I|we)(?: have|['’]ve)(?: now| successfully)?) (\w+ed|sent)\b/gi;
const completions = ['updated', 'changed', 'processed', 'completed', 'submitted', 'created', 'added', 'sent'];

/** A report of a change before any write has gone through. Its verb is a write tool's own, or one of completion. */
export const unbackedClaim: Detector = function* ({ steps, actions, guide }) {
  const verbs = guide.filter(({ writes }) => writes).flatMap(({ name }) => wordsOf(name).slice(0, 1));
  if (verbs.length === 0) return;
  const stems = new Set([...verbs, ...completions].map(stemOf));
  const first = actions.find((action) => accepted(action) && isWrite(action, guide))?.step ?? Infinity;
  for (const { index, text } of steps.filter(({ role, index }) => role === 'assistant' && index < first)) {
    const said = [...text.matchAll(claim)].find(([, verb = '']) => stems.has(stemOf(verb.toLowerCase())));
    if (said) yield { type, step: index, reason: `Says "${said[0]}", but no write had gone through.` };
  }
};
