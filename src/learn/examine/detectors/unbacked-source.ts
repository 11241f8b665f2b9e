import { clipped } from '../../../core/text.js';
import { contributions } from '../conclusion.js';
import { type Detector, findingType } from '../detector.js';
import { executionsIn } from '../executions.js';

const type = findingType({
  kind: 'unbacked-source',
  name: 'Reported on a source that nothing had fetched',
  definition:
    'An agent says that it searched or read something, and no call or code had brought anything back.',
  advice: {
    when: 'you report what a page, a file or a search shows',
    rule: 'make sure that a result in this conversation holds it. If the look-up failed, say so, and do not fill the gap from memory.',
  },
});

const claim =
  /\b(?:I(?: have|['’]ve)? (?:manually )?(?:searched|reviewed|checked|consulted|visited|watched|examined)|(?:after|upon) (?:manually )?(?:searching|reviewing|checking|consulting|visiting|watching|examining))\b[^.\n]{0,80}?\b(?:web ?site|page|source|video|database|records|article|paper|file)s?\b/i;

/** Only in a run that acts through code in its messages. In any other, the trace may just not record the look-up. */
export const unbackedSource: Detector = function* (run) {
  const executions = run.actions.length === 0 ? executionsIn(run.steps) : [];
  if (executions.length === 0) return;
  const fetched = executions.find(({ error }) => error === undefined)?.report.index ?? Infinity;
  for (const { index, text } of contributions(run).filter((step) => step.index < fetched)) {
    const [said] = claim.exec(text) ?? [];
    if (said)
      yield { type, step: index, reason: `Says "${clipped(said, 80)}", but nothing had been fetched.` };
  }
};
