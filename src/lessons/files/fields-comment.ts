// Markdown has no fields, so a comment after the list holds them, one line for each lesson that has any.
import { fingerprint, isObject, type JsonObject } from '../../core/json.js';
import { type Lesson, lessonText } from '../../core/lesson.js';
import { appendTo } from '../../core/lists.js';
import { parseJson } from '../../platform/parsing/json-text.js';
import { contentOf } from '../../platform/store/lesson-schema.js';

/** Lessons may share their words and differ in their checks, so a text has a list, in the order of the bullets. */
export type FieldsByText = ReadonlyMap<string, JsonObject[]>;

const opening = '<!-- unrepeat:fields';
const closing = '-->';
const exampleLead = '\nExample: ';

/** Spacing and markup do not count. A bullet whose words were edited has another key, and so no fields. */
const keyOf = (text: string): string => fingerprint(text.replace(/[^\p{L}\p{N}\p{Sc}]/gu, ''), 12);

/** Empty where the bullets say all. */
export function fieldsComment(lessons: readonly Lesson[], format: number): string {
  const lines = lessons.flatMap((lesson) => {
    const { when, rule: _rule, example: _example, type: _type, ...fields } = contentOf(lesson);
    if (Object.values(fields).flat().filter(Boolean).length === 0) return [];
    const line = JSON.stringify({ key: keyOf(lessonText(lesson)), format, when, ...fields });
    return line.replaceAll('<', '\\u003c').replaceAll('>', '\\u003e');
  });
  return lines.length === 0 ? '' : `\n${[opening, ...lines, closing].join('\n')}\n`;
}

/** The text without the comment, and what the comment holds. */
export function splitFields(whole: string): { text: string; fields: FieldsByText } {
  const fields = new Map<string, JsonObject[]>();
  let isInside = false;
  const lines = whole.split(/\r\n?|\n/).map((line) => {
    const mark = line.trim();
    if (mark !== opening && !isInside) return line;
    isInside = mark !== closing;
    const entry = parseJson(mark);
    if (isObject(entry)) appendTo(fields, `${entry.key}`, entry);
    return '';
  });
  return { text: lines.join('\n'), fields };
}

/** A bullet's text as a record. It takes its entry out of `fields`, which says where `when` ends. */
export function withFields(text: string, fields: FieldsByText): JsonObject {
  const entry = fields.size > 0 ? fields.get(keyOf(text))?.shift() : undefined;
  if (!entry) return { text };
  const lead = typeof entry.when === 'string' ? `When ${entry.when}: ` : '';
  if (!text.startsWith(lead)) return { ...entry, when: null, text };
  const [rule = '', ...example] = text.slice(lead.length).split(exampleLead);
  return { ...entry, rule, example: example.join(exampleLead) };
}
