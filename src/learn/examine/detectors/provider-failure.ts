import { clipped } from '../../../core/text.js';
import { type Detector, findingType } from '../detector.js';
import { isOutage } from './outage.js';

const type = findingType({
  kind: 'provider-failure',
  name: "The model's provider gave no answer",
  definition:
    'An error from the provider stands in the place of a reply: an outage, a limit, a key or a filter.',
  blame: 'provider',
});

const label = /^\W{0,3}(?:API error|error code|(?:\w+\.)*\w+(?:Error|Exception))\b\W/i;
const signs =
  /\b(?:429|5\d\d)\b|quota|credit balance|api.?key|authentication|content.?(?:filter|policy)|(?:Connection|InternalServer|Timeout|ServiceUnavailable)Error/i;

/** A prompt that is too long is the agent's own doing, and matches none of the signs. */
export const providerFailure: Detector = function* ({ steps }) {
  const lastReply = steps.findLastIndex(({ role, text }) => role === 'assistant' && !label.test(text));
  for (const [at, { role, text, index, injected }] of steps.entries()) {
    // A person may paste an error, and a tool's own errors are outages of the environment.
    if (role === 'tool' || (role === 'user' && !injected)) continue;
    const head = text.slice(0, 300);
    if (!label.test(head) || !(signs.test(head) || isOutage(head))) continue;
    const recovered = at < lastReply;
    yield { type, step: index, reason: `"${clipped(text, 120)}" stands in place of a reply.`, recovered };
  }
};
