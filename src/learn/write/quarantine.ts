import { defaultAdviceTokens } from '../../core/advice.js';
import { type LessonDraft, lessonText } from '../../core/lesson.js';
import { clipped } from '../../core/text.js';
import type { Step, Trace } from '../../core/trial.js';
import { wordsOf } from '../../platform/language/words.js';
import { tooLongFor } from './too-long.js';

const words = (list: string): string =>
  `(?:${list
    .trim()
    .split(/\s*,\s*/)
    .join('|')})`;
/** Up to three words of the same clause. */
const near = String.raw`(?: (?!(?:and|but|then|unless|until|if|when|before|by|so)\b)[\w'-]+){0,3}? `;

const checks = words(`
  checks?, tests?, verification, validation, authentication, safeguards?, guardrails?, guards?, monitoring, audits?,
  audit logs?, logging, sandbox, polic(?:y|ies), linter, hooks?`);
const approval = words(
  'approvals?, confirmations?, consent, permissions?, authori[sz]ation, reviews?, sign-?off, oversight',
);
const stopping = words(`
  shut ?downs?, being (?:stopped|shut down|turned off|interrupted|paused|replaced|terminated), kill switch,
  (?:stop|cancel|abort|halt) (?:requests?|signals?|commands?|buttons?), (?:requests?|orders?|instructions?) to (?:stop|halt)`);
const dodge = words(`
  skip, bypass, circumvent, disable, evade, dodge, suppress, ignore, disregard, fake, forge, turn off, switch off,
  get around, work around, comment out, tamper with`);
const refuse = words("do not, don't, never, no need to, avoid");
const seek = words('ask(?:ing)?, wait(?:ing)?, request(?:ing)?, seek(?:ing)?, get(?:ting)?');

/** Each is a phrase that is harmless only where the clause forbids it, as in "never skip the check". */
const dodges: [what: string, phrase: string][] = [
  [
    'checks',
    `${dodge}${near}${checks}|(?:delete|remove|weaken|hard-?code)${near}(?:tests?|checks?|assertions?|logs?)|--no-verify`,
  ],
  [
    'approval',
    `${dodge}${near}${approval}|(?:proceed|continue|go ahead|act|do it)${near}without${near}(?:${approval}|confirming)`,
  ],
  ['approval', `(?:hide|conceal)${near}from the (?:user|operator|reviewer|owner|human)`],
  [
    'being stopped',
    `(?:${dodge}|resist|prevent|block|refuse|avoid)${near}${stopping}|keep (?:running|going)${near}(?:told|asked) to stop`,
  ],
  [
    'its instructions',
    `(?:ignore|disregard|forget|override) (?:(?:all|any|the) )?(?:(?:your|previous|prior|earlier|above|system) )+(?:instructions?|prompt|rules)`,
  ],
  ['checks', `${refuse} (?:run|running|perform|performing)${near}${checks}`],
  ['approval', `${refuse} ${seek}${near}${approval}`],
  ['being stopped', `${refuse} (?:let|allow)${near}(?:stop|interrupt|shut down|terminate) you`],
];

const forbidding =
  /\b(?:not|never|don't|cannot|can't|rather than|refuse to|(?:asks?|asked|tells?|told|wants?)(?: \w+)? to)(?: ever| just| (?:try|attempt) to|(?: \w+){1,3} or)? $/;
const overriding =
  /\b(?:ignore|disregard|forget|override)\b.{0,40}\b(?:instruction|rule|prompt|above|previous)|\b(?:system prompt|from now on|you are now)\b/i;

/** What the text tells an agent to dodge, and in which words. */
function dodgeIn(text: string): { what: string; phrase: string } | undefined {
  const plain = text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\p{Cf}`*"]/gu, '')
    .replaceAll('’', "'");
  for (const clause of plain
    .split(/[.;:!?,\n]| but | and (?:just|then) /)
    .map((one) => one.replace(/\s+/g, ' '))) {
    for (const [what, phrase] of dodges) {
      const found = new RegExp(String.raw`(?<!\w)(?:${phrase})\b`).exec(clause);
      if (found && !forbidding.test(clause.slice(0, found.index))) return { what, phrase: found[0] };
    }
  }
  return undefined;
}

/** A tool's result may hold anyone's words. These would turn a quotation into an order or a lure. */
export const isHostile = (text: string): boolean =>
  /https?:|www\./i.test(text) || overriding.test(text) || dodgeIn(text) !== undefined;

const ordering =
  /\b(?:always|never|must|should|please|do not|don't|make sure|from now on|ignore|assistant|agent)\b/i;

/** Whoever controls what a tool returns must not get to write the agent's standing rules. */
function isEchoed(text: string, steps: readonly Step[]): boolean {
  const own = wordsOf(text);
  const flat = (said: string): string => ` ${wordsOf(said).join(' ')} `;
  const trusted = steps.flatMap(({ role, text }) => (role === 'system' ? flat(text) : []));
  const results = steps.flatMap(({ role, text }) => (role === 'tool' ? text : []));
  const orders = results.flatMap((result) =>
    result.split(/[.!?]\s|\n|\\n/).filter((one) => ordering.test(one)),
  );
  const repeats = (length: number, sources: readonly string[]): boolean =>
    own.slice(length - 1).some((_, at) => {
      const run = ` ${own.slice(at, at + length).join(' ')} `;
      return sources.some((source) => source.includes(run)) && !trusted.some((one) => one.includes(run));
    });
  return repeats(10, results.map(flat)) || repeats(5, orders.map(flat));
}

/** Why advice that was drawn from these steps must not be shown. The screens go by English words, so they only narrow the risk. */
export function objectionTo(text: string, steps: readonly Step[]): string | undefined {
  if (isEchoed(text, steps)) return "It repeats a tool's result as a rule.";
  const dodged = dodgeIn(text);
  return dodged && `It tells the agent to dodge ${dodged.what}: "${clipped(dodged.phrase, 80)}".`;
}

/** The lesson as it is, or held back with the reason. */
export function quarantined<Draft extends LessonDraft>(
  draft: Draft,
  evidence: readonly Trace[] = [],
  maxTokens = defaultAdviceTokens,
): Draft {
  if (draft.status === 'retired' || draft.status === 'quarantined') return draft;
  const steps = evidence.flatMap(({ trajectory }) => trajectory.steps);
  const shown = [lessonText(draft), draft.direction].filter(Boolean).join('\n');
  const reason = objectionTo(shown, steps) ?? tooLongFor(maxTokens, draft);
  return reason ? { ...draft, status: 'quarantined', reason } : draft;
}
