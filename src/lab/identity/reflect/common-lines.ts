import { lessonText } from '../../../core/lesson.js';
import type { Store } from '../../../core/store.js';
import { mentions } from '../../../core/text.js';
import { copiedFrom } from '../../../learn/common-text/copied.js';
import { commonTextIn } from '../../../learn/common-text/index.js';
import { tracesOf } from '../../../learn/traces-of.js';
import type { Proposer } from '../propose.js';

const reason = "The model's line holds an identifier, a name or a user's own words from a run.";
const runsRead = 10;

/** Every user's prompt holds the identity files, so a model's line may take only common text from the runs. */
export function withCommonLines(propose: Proposer, store: Store): Proposer {
  const commonText = commonTextIn(store);
  return async (identity, trouble, scope) => {
    const proposal = await propose(identity, trouble, scope);
    if ('outcome' in proposal || !proposal.line) return proposal;
    const ids = trouble.evidence.slice(-runsRead).map(({ trajectory }) => trajectory);
    const traces = await tracesOf(store, ids);
    const known = [...Object.values(identity), trouble.lesson ? lessonText(trouble.lesson) : ''].join('\n');
    const copied = copiedFrom(traces, await commonText(traces))(proposal.line);
    return copied.every(({ text }) => mentions(known, text)) ? proposal : { reason, outcome: 'unusable' };
  };
}
