import { leavesOf } from '../../../core/json.js';
import { type LessonDraft, lessonText } from '../../../core/lesson.js';
import { unique } from '../../../core/lists.js';
import type { StoredTrace } from '../../../core/store.js';
import { mentions } from '../../../core/text.js';
import { stemOf, stemsOf } from '../../../platform/language/words.js';
import { copiedFrom, readableIn } from '../../common-text/copied.js';
import type { CommonText } from '../../common-text/index.js';
import { withStandIns } from '../../common-text/stand-in.js';
import { leftOut } from '../../common-text/token.js';
import { systemPromptOf } from '../../model/prompt.js';
import { quarantined } from '../quarantine.js';

export interface Surroundings {
  evidence: readonly StoredTrace[];
  /** The other lessons in use. */
  lessons: readonly LessonDraft[];
  /** The names of all the agent's tools. A lesson is often about one that its runs failed to call. */
  tools: readonly string[];
  common: CommonText;
}

/** Names what is wrong with a lesson, or gives nothing. */
type Screen = (draft: LessonDraft, surroundings: Surroundings) => string | undefined;

/** Advice that is made of these alone suits any failure of any agent. */
const platitudes = new Set(
  `accurate action agent always answer appropriate argument ask assistant attempt attention available avoid aware before
  call careful check clear complete confirm consider constraint correct customer data detail double ensure error every exactly
  fact first follow future given guideline information input instruction issue mistake must necessary never next only parameter
  pay perform policy proceed process proper provide read relevant request require requirement response result review right rule
  specific step take task thorough time tool understand use user using valid validate value verify without wrong`
    .split(/\s+/)
    .map(stemOf),
);

const termsOf = (text: string): string[] => unique(stemsOf(text));

const everythingIn = ({ evidence, tools }: Surroundings): string =>
  [...tools, ...evidence.map(({ source, trajectory }) => readableIn({ source, trajectory }))].join('\n');

const vague: Screen = ({ rule }, surroundings) => {
  const known = new Set(termsOf(everythingIn(surroundings)));
  const concrete = termsOf(rule).filter((term) => known.has(term) && !platitudes.has(term));
  return concrete.length < 3 ? 'It is vague: it names too little of what the runs were about.' : undefined;
};

const invented: Screen = (draft, surroundings) => {
  const all = everythingIn(surroundings);
  const name = lessonText(draft)
    .match(/\b[a-z]+(?:_[a-z]+)+\b/g)
    ?.find((one) => !all.includes(one));
  return name && `It names ${name}, which none of the runs has.`;
};

const repeated: Screen = ({ when = '', rule }, { lessons }) => {
  const terms = termsOf(`${when} ${rule}`);
  const addsLittle = (other: LessonDraft): boolean => {
    const known = new Set(termsOf(lessonText(other)));
    return terms.filter((term) => !known.has(term) && !platitudes.has(term)).length <= terms.length * 0.2;
  };
  return lessons.some(addsLittle) ? 'It repeats another lesson.' : undefined;
};

const screens = [invented, vague, repeated];

const holdsPrivate =
  'It holds an identifier, a name, an answer or other words from its evidence that are not common to several users.';

/** The lesson with stand-ins in its example, perhaps quarantined, or why it is not kept. The reason holds nothing private. */
export function screened(given: LessonDraft, surroundings: Surroundings): LessonDraft | string {
  const { evidence, common } = surroundings;
  const copiedIn = copiedFrom(evidence, common);
  const isClean = (text = ''): boolean => copiedIn(text).length === 0 && !givesAnswer(text, evidence);
  const example = given.example && withStandIns(given.example, copiedIn(given.example));
  const draft = {
    ...quarantined(given, evidence),
    example: example && !givesAnswer(example, evidence) ? example : undefined,
    toolFix: isClean(given.toolFix) ? given.toolFix : undefined,
    quote: common.privateIn(given.quote?.line ?? '').length === 0 ? given.quote : undefined,
  };
  // A person should see a dangerous lesson, however poor it is.
  if (draft.status === 'quarantined') {
    const cleaned = (text: string): string => leftOut(text, copiedIn(text));
    const { when, rule, reason } = draft;
    return {
      ...draft,
      when: when && cleaned(when),
      rule: cleaned(rule),
      reason: reason?.replace(/".*"/, cleaned),
    };
  }
  if (!isClean(draft.when) || !isClean(draft.rule)) return holdsPrivate;
  return (
    screens.reduce<string | undefined>((found, screen) => found ?? screen(draft, surroundings), undefined) ??
    draft
  );
}

/** A task's answer is no lesson, however common its words. One that the prompt gives is no secret. */
function givesAnswer(text: string, evidence: readonly StoredTrace[]): boolean {
  return evidence.some(({ trajectory, reference }) =>
    leavesOf([reference?.output ?? [], reference?.mentions ?? []]).some(
      (answer) =>
        answer.length > 2 && mentions(text, answer) && !mentions(systemPromptOf(trajectory), answer),
    ),
  );
}
