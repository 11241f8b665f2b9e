import { lessonText } from '../../core/lesson.js';
import { withoutReference } from '../../learn/store-views.js';
import { estimateTokens } from '../../platform/models/fit.js';
import { impersonal, type Personal } from '../../platform/redaction/personal.js';
import { redacted } from '../../platform/redaction/redact.js';
import { reflectorPrompt, replyOf, replyRoom } from '../strategies/trained-reflector.js';
import { derivablePart } from './derivable.js';
import { type Example, type Lead, said } from './recipe.js';

export interface Fitting {
  /** Tokens of a whole row. */
  maxLength: number;
  redact?: readonly Personal[];
}

/** For a second cue and the turns' marks. */
const chainTokens = 40;
const tooLong = 'whose reflection is too long';

/** The prompt gives way to the replies, which are never cut. A text says why there is no example. */
export function exampleOf(lead: Lead, { maxLength, redact = [] }: Fitting): Omit<Example, 'task'> | string {
  const { failure, better, worse, informed } = lead;
  const room = replyRoom(maxLength);
  const chained = worse ? chainTokens + estimateTokens(replyOf(better) + replyOf(worse)) : 0;
  if (chained > maxLength / 2) return tooLong;
  const { prompt = reflectorPrompt(withoutReference(failure), maxLength - Math.max(room, chained)) } = lead;
  const shown = prompt.map(({ text }) => text).join('\n');
  if (lead.prompt && estimateTokens(shown) > maxLength - room) return 'whose task is too long';
  if (informed && !shown.includes(`\n[${informed.step}] `))
    return 'whose faulty step does not fit in --max-length';

  const rules = informed?.lessons.map(({ when, rule }) => lessonText({ when, rule })).join('\n');
  const text =
    rules === undefined
      ? better.text
      : derivablePart(better.text, failure.reference, { prompt: shown, rules });
  if (!text) return 'whose reflection cannot be worked out without the reference';
  const replies = [replyOf({ ...better, text }), ...(worse ? [replyOf(worse)] : [])].map(said);
  if (replies.some(({ text }) => estimateTokens(text) > room)) return tooLong;

  // All at once, so that an address has one stand-in in the prompt and the replies.
  const texts = redacted(
    impersonal(
      [...prompt, ...replies].map(({ text }) => text),
      redact,
    ),
  );
  return {
    prompt: prompt.map(({ role }, at) => ({ role, text: texts[at] ?? '' })),
    better: texts[prompt.length] ?? '',
    worse: texts[prompt.length + 1],
  };
}
