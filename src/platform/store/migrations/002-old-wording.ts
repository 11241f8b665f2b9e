// Format 1 kept a lesson's logic only in its words. This is the one place that reads it out of them.
import { fingerprint } from '../../../core/json.js';
import type { CallOrder, Lesson, LessonDraft, LessonLogic, RequestCondition } from '../../../core/lesson.js';
import { quantitiesIn } from '../../language/quantities.js';

type Words = Pick<LessonDraft, 'when' | 'rule' | 'example' | 'tools'>;

const conditionForm =
  /^(?:the task needs \S+ and )?the (?:request mentions (".+")|(?:request is for|number in the request is) (more|less) than (.+))$/;
const orderForm =
  /^(?:first )?call (\S+), then (?:also )?call (\S+), and as soon as that has a result, reply, unless more was asked\./;
const avoidsOpening = ' This avoids the error "';

/** Every rule that `learn` wrote under a condition, less the error that it avoids. */
const ruleForms = [
  new RegExp(`${orderForm.source}$`),
  /^(?:call \S+|make no call for it, and reply: I cannot do that)\. Call \S+ only in other cases\.$/,
  /^call \S+ with .+ \S+\. It takes no (?:more|less)\.$/,
  /^the tool for that is \S+(?:, unless the (?:request|number) [^.]+)?\.$/,
];

function conditionIn(when: string): RequestCondition | undefined {
  const [, phrases, side, amount = ''] = conditionForm.exec(when) ?? [];
  if (phrases) return { mentions: [...phrases.matchAll(/"([^"]+)"/g)].map(([, phrase = '']) => phrase) };
  const [limit] = quantitiesIn(amount);
  if (!limit) return undefined;
  const value = amount.includes('-') ? -limit.value : limit.value;
  const unit = limit.unit || undefined;
  return side === 'more' ? { moreThan: value, unit } : { lessThan: value, unit };
}

function orderIn(when: string, rule: string): CallOrder | undefined {
  const [, anchor] = /^the task needs (\S+)(?: and |$)/.exec(when) ?? [];
  const [, first, second] = orderForm.exec(rule) ?? [];
  if (!first || !second || !anchor || ![first, second].includes(anchor)) return undefined;
  return { first, second, anchor };
}

function avoidsIn(rule: string): string | undefined {
  const at = rule.indexOf(avoidsOpening);
  return at >= 0 && rule.endsWith('"') ? rule.slice(at + avoidsOpening.length, -1) : undefined;
}

function logicIn({ when = '', rule, tools = [] }: Words): LessonLogic {
  const condition = conditionIn(when);
  const order = orderIn(when, rule);
  const [, ruledOut] = / Call (\S+) only in other cases\./.exec(rule) ?? [];
  const firstSentence = rule.replace(/(?<=\.) \p{Lu}.*/su, '');
  return {
    condition,
    order,
    direction: condition && !order ? firstSentence : undefined,
    ruledOut,
    forTool: ruledOut ? undefined : tools[0],
    avoids: avoidsIn(rule),
  };
}

/** Format 1 acted only on the words that code wrote. */
export function storedLogic(lesson: Lesson): LessonLogic {
  return lesson.author === 'code' ? logicIn(lesson) : { avoids: avoidsIn(lesson.rule) };
}

/** A file names no author, so only the exact forms of `learn` count. Any other lesson stays as it is. */
export function upgradedFromFile<Draft extends Words & Pick<LessonDraft, 'type'>>(
  given: Draft,
  id?: string,
): Draft & LessonLogic {
  const words = given.when === undefined ? partsOf(given) : given;
  const { when = '', rule } = words;
  const [bare = ''] = rule.split(avoidsOpening);
  const tools = given.tools ?? toolsIn(when, bare);
  const logic = logicIn({ when, rule, tools });
  const isActedOn = (logic.condition ?? logic.order) !== undefined;
  const isOurs = isActedOn
    ? ruleForms.some((form) => form.test(bare))
    : id === fingerprint(['lesson', given.type], 8) || (/^calling \S+$/.test(when) && words !== given);
  return isOurs ? { ...given, ...words, tools, ...logic } : given;
}

/** Markdown holds only the whole text. */
function partsOf(words: Words): Words {
  const [, when, rule, example] = /^When (.+?): (.+)(?:\nExample: (.+))?$/.exec(words.rule) ?? [];
  return rule ? { when, rule, example: example ?? words.example } : words;
}

/** The tool that the lesson is about comes first. */
function toolsIn(when: string, rule: string): string[] | undefined {
  const found = [
    / Call (\S+) only in other cases\./.exec(rule),
    /^(?:calling|the task needs) (\S+)/.exec(when),
    /^(?:(?:first )?call|the tool for that is) (\S+?)[.,]?(?: |$)/.exec(rule),
    /then (?:also )?call (\S+),/.exec(rule),
  ];
  const names = found.flatMap((match) => match?.[1] ?? []);
  return names.length > 0 ? [...new Set(names)] : undefined;
}

/** The directions in a conversation's note. */
export function directionsIn(text: string): string[] | undefined {
  const [, items] = /^For this request:((?:\n- .*)+)/m.exec(text) ?? [];
  return items?.split('\n- ').slice(1);
}
