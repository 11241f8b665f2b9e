import { type Lesson, lessonText } from '../../core/lesson.js';
import { uniqueBy } from '../../core/lists.js';
import { callText } from '../../core/message.js';
import type { Model } from '../../core/model.js';
import type { Scope } from '../../core/scope.js';
import type { Fault } from '../../core/taxonomy.js';
import type { Reference } from '../../core/trial.js';
import { isCommon, stemOf, wordsOf } from '../../platform/language/words.js';
import { askText } from '../../platform/models/ask.js';
import { clip } from '../../platform/models/fit.js';
import { quoted } from '../../platform/models/transcript.js';
import type { Taxonomy } from '../taxonomy/index.js';
import { workedOutRule } from '../write/worked-out.js';
import { reviewer, room } from './prompt.js';

/** What the three levels have said of one trajectory. */
export interface Conclusions {
  micro?: string;
  faults: readonly Fault[];
  lessons: readonly Lesson[];
}

const longestPlan = 4;

/** `faults` are under their current types, and so are the lessons that this gives. */
export function conclusionsOf(
  { faults, micro }: Omit<Conclusions, 'lessons'>,
  taxonomy: Taxonomy,
  all: readonly Lesson[],
): Conclusions {
  // A model's check is about one tool, which this run may not have called.
  const advice = all.filter(({ author, check }) => !(check && author === 'model'));
  const bearing = faults.flatMap(({ type }) => {
    const whole = taxonomy.type(taxonomy.type(type)?.split?.from)?.id;
    const teaches = (lesson: Lesson): boolean =>
      [type, whole ?? type].includes(taxonomy.type(lesson.type)?.id);
    return type ? advice.filter(teaches).map((lesson) => ({ ...lesson, type })) : [];
  });
  return { micro, faults, lessons: uniqueBy(bearing, ({ id }) => id).slice(0, 3) };
}

const question = `These notes are all about one failed attempt. Merge them into one reflection of at most four sentences, addressed to the agent.
Say what it did wrong, then the rule to follow, then what to do on the next try. Keep tool names and formats exactly as they are. Add nothing of your own.`;

/** Made up, to show the form. */
const example = {
  notes: [
    quoted(
      'this attempt',
      'Cause: The agent gave add_event the time "7 pm".\nPlan: Call add_event({"title":"Film night","time":"19:00"}).',
    ),
    quoted('its steps', 'Step 2: The time has the wrong format.'),
    quoted('lessons from other tasks', 'When calling add_event: write `time` on the 24-hour clock.'),
  ].join('\n\n'),
  reflection:
    'You gave add_event the time "7 pm". Write `time` on the 24-hour clock. Next time, call add_event({"title":"Film night","time":"19:00"}).',
};

/** SaMuLe's last step: one final reflection, which is the target that a retrospective model learns. */
export async function merge(
  model: Model,
  { micro, faults, lessons }: Conclusions,
  scope: Scope,
): Promise<string> {
  const notes = Object.entries({
    'this attempt': micro,
    'its steps': faults.map(faultText).join('\n'),
    'lessons from other tasks': lessons.map(lessonText).join('\n'),
  }).flatMap(([name, text]) => (text ? quoted(name, clip(text, room(model, 'extra') * 2)) : []));
  const messages = [
    { role: 'system', text: reviewer },
    { role: 'user', text: `${example.notes}\n\n${question}` },
    { role: 'assistant', text: example.reflection },
    { role: 'user', text: [...notes, question].join('\n\n') },
  ] as const;
  return askText(model, { messages, maxTokens: 250 }, scope);
}

/** A merged reflection stands unless it has lost a rule that code worked out for the run. */
export function finalReflection(
  written: string | undefined,
  conclusions: Conclusions,
  reference?: Reference,
): string {
  const rule = conclusions.lessons.map(workedOutRule).find(Boolean);
  if (written === undefined || rule === undefined) return written ?? composed(conclusions, reference);
  const said = new Set(termsOf(written));
  const terms = termsOf(rule);
  const kept = terms.filter((term) => said.has(term));
  if (kept.length >= 0.8 * terms.length && terms.every((term) => said.has(term) || !/\d|^not$/.test(term)))
    return written;
  // What misled the merge is likely to be in the model's other notes too.
  const lessons = conclusions.lessons.filter(({ author }) => author !== 'model');
  return composed(
    { faults: conclusions.faults.filter(({ type }) => lessons.some((one) => one.type === type)), lessons },
    reference,
  );
}

const termsOf = (text: string): string[] => [
  ...wordsOf(text).flatMap((word) =>
    /^(?:not|never|t)$/.test(word) ? 'not' : isCommon(word) ? [] : stemOf(word),
  ),
  ...(text.match(/\d+/g) ?? []),
];

/** The same with no model: the rules for its faults, what was wrong where there is no rule, and the right calls. */
export function composed({ micro, faults, lessons }: Conclusions, { calls }: Reference = {}): string {
  const untaught = faults.filter(({ type }) => !lessons.some((lesson) => lesson.type === type));
  const rules = lessons.map(({ when, rule }) => lessonText({ when, rule }));
  const plan = micro ?? (calls && calls.length <= longestPlan && planOf(calls));
  return [...untaught.slice(0, 3).map(faultText), ...rules, plan].filter(Boolean).join('\n');
}

const planOf = (calls: NonNullable<Reference['calls']>): string =>
  calls.length > 0
    ? `Next time, call ${calls.map(callText).join(', then ')}.`
    : 'Next time, call no tool that changes anything, and reply in words.';

const faultText = ({ step, reason }: Fault): string => `Step ${step}: ${reason}`;
