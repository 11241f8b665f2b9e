import type { CallOrder, LessonDraft, LessonLogic, RequestCondition } from '../../core/lesson.js';
import { quantityText } from './quantities.js';

export function listed(items: readonly string[], conjunction: 'and' | 'or'): string {
  if (items.length < 2) return items.join('');
  return `${items.slice(0, -1).join(', ')} ${conjunction} ${items.at(-1)}`;
}

/** Completes "When …". `request` is what the request is called. */
export function conditionText(condition: RequestCondition, request = 'the request'): string {
  if ('mentions' in condition) {
    const phrases = condition.mentions.map((phrase) => `"${phrase}"`);
    return `${request} mentions ${listed(phrases, 'or')}`;
  }
  const { unit = '' } = condition;
  const subject = unit ? `${request} is for` : `the number in ${request} is`;
  return 'moreThan' in condition
    ? `${subject} more than ${quantityText({ value: condition.moreThan, unit })}`
    : `${subject} less than ${quantityText({ value: condition.lessThan, unit })}`;
}

/** A lesson's `when`, if it has a condition or an order. */
export function whenText({ condition, order }: LessonLogic): string | undefined {
  const parts = [order && `the task needs ${order.anchor}`, condition && conditionText(condition)];
  return parts.filter(Boolean).join(' and ') || undefined;
}

export const callsText = ({ first, second, anchor }: CallOrder): string =>
  anchor === second ? `first call ${first}, then call ${second}` : `call ${first}, then also call ${second}`;

/** After two calls in a row, a small model goes on to a third. */
export const orderText = (order: CallOrder): string =>
  `${callsText(order)}, and as soon as that has a result, reply, unless more was asked.`;

/** Closes the direction to make no call. */
export const refusalReply = ', and reply: I cannot do that';

export const ruledOutText = (tool: string): string => ` Call ${tool} only in other cases.`;

export const avoidsText = (error: string): string => ` This avoids the error "${error}"`;

/** The rule without the error that it avoids. */
export function bareRule({ rule, avoids }: Pick<LessonDraft, 'rule' | 'avoids'>): string {
  const closing = avoids === undefined ? '' : avoidsText(avoids);
  return rule.endsWith(closing) ? rule.slice(0, rule.length - closing.length) : rule;
}

/** The least that a lesson tells the agent to do. */
export function instructionOf(lesson: Pick<LessonDraft, 'rule'> & LessonLogic): string {
  return lesson.direction ?? (lesson.order ? orderText(lesson.order) : bareRule(lesson));
}
