import { UsageError } from '../../core/errors.js';
import { type LessonDraft, lessonText } from '../../core/lesson.js';
import { compileCheck } from '../../learn/checks/compile.js';
import { whenText } from '../../platform/language/lesson-words.js';
import {
  contentOf,
  contentSchema,
  expectValid,
  type LessonContent,
} from '../../platform/store/lesson-schema.js';

const longest = 4000;

export const blank: LessonDraft = { rule: '', evidence: [], author: 'person', status: 'active' };

const nonEmpty = (list?: readonly string[]): string[] | undefined => {
  const items = list?.map((item) => item.trim()).filter(Boolean);
  return items?.length ? items : undefined;
};

/** Only the fields that were given. One that was given empty is undefined, which removes it. */
export function tidied(given: LessonContent): LessonContent {
  const content = contentOf(given);
  expectValid(contentSchema, content);
  const tidy: LessonContent = {
    ...content,
    when: given.when?.trim().replace(/^when\s+|[:,]$/gi, '') || undefined,
    rule: given.rule?.trim(),
    example: given.example?.trim() || undefined,
    type: given.type || undefined,
    tools: nonEmpty(given.tools),
    cues: nonEmpty(given.cues),
    always: given.always || undefined,
  };
  return Object.fromEntries(Object.entries(tidy).filter(([name]) => Object(content)[name] !== undefined));
}

/** Where there is a condition or an order, `when` is rendered from it. */
export function withWhen(content: LessonContent): LessonContent {
  const when = whenText(content);
  if (when === undefined) return content;
  if ((content.when ?? when) === when) return { ...content, when };
  throw new UsageError(
    `The lesson's "when" says "${content.when}", but its "${content.condition ? 'condition' : 'order'}" says "${when}". Make them agree, or remove one.`,
  );
}

export function checked<Draft extends LessonDraft>(draft: Draft): Draft {
  if (lessonText(draft).length > longest)
    throw new UsageError(`A lesson may have up to ${longest} characters. Split this one.`);
  if (!draft.rule) throw new UsageError('A lesson needs some text.');
  if (draft.check) compileCheck(draft.check);
  return draft;
}
