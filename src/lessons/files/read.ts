import { UnrepeatError, UsageError } from '../../core/errors.js';
import type { Json } from '../../core/json.js';
import { type LessonDraft, lessonStatuses, lessonText, noLogic } from '../../core/lesson.js';
import { withoutFormulaGuard } from '../../platform/files/csv.js';
import { type Item, readList } from '../../platform/files/list-file.js';
import { parseJson } from '../../platform/parsing/json-text.js';
import { forbids } from '../../platform/parsing/statements.js';
import { contentFields, contentSchema, type LessonContent } from '../../platform/store/lesson-schema.js';
import { upgradedFromFile } from '../../platform/store/migrations/002-old-wording.js';
import { blank, checked, tidied, withWhen } from '../editing/content.js';
import { type FieldsByText, splitFields, withFields } from './fields-comment.js';
import { fileFormat, fromBullet } from './formats.js';
import { lessonSection } from './marked-section.js';

export interface FileLesson {
  draft: LessonDraft;
  id?: string;
  version: number;
}

type Values = Item['values'];

/** Throws at the first bad item, and names its place. */
export async function readLessons(file: string): Promise<FileLesson[]> {
  let fields: FieldsByText = new Map();
  const items = await readList(file, {
    key: ['text', 'lesson', 'rule'],
    within: ['lessons'],
    part(whole) {
      const split = splitFields(lessonSection(whole));
      fields = split.fields;
      return split.text;
    },
    fromText(head, rest, lead = '') {
      const text = (forbids(lead) ? `${lead}: ` : '') + fromBullet(`${head} ${rest}`);
      return withFields(text, fields);
    },
  });
  return items.map(({ place, values }) => {
    try {
      return lessonIn(values);
    } catch (error) {
      throw error instanceof UsageError ? new UnrepeatError(`${place}: ${error.message}`) : error;
    }
  });
}

function lessonIn(values: Values): FileLesson {
  const format = Number(textIn(values.format));
  if (format > fileFormat)
    throw new UsageError(
      `A newer release of unrepeat wrote this lesson, in format ${format}. Upgrade unrepeat.`,
    );
  const id = /^\w[\w.-]{0,63}$/.exec(textIn(values.id) ?? '')?.[0];
  const content = contentIn(values);
  const status = textIn(values.status)?.normalize('NFKC').toLowerCase().replace(/\.$/, '');
  const draft = checked({
    ...blank,
    ...content,
    status: lessonStatuses.find((one) => one === status) ?? 'active',
    reason: textIn(values.reason),
    pinned: flagIn(values.pinned) === true || undefined,
  });
  const isCurrent = format === fileFormat || Object.keys(noLogic).some((name) => Object(content)[name]);
  return {
    draft: isCurrent ? draft : upgradedFromFile(draft, id),
    id,
    version: Number(/^[1-9]\d{0,8}$/.exec(textIn(values.version) ?? '') ?? 1),
  };
}

function contentIn(values: Values): LessonContent {
  const cells = contentFields.map((name) => [name, cellAs(name, cellUnder(name, values))]);
  const content = tidied(Object.fromEntries(cells));
  const whole = textIn(values.text ?? values.lesson);
  const { rule } = content;
  if (rule === undefined) return withWhen({ ...content, rule: whole ?? '' });
  if (!whole || lessonText({ ...content, rule }) === whole) return withWhen(content);
  // An exported lesson has both its text and its parts. If they differ, it is the text that was changed by hand.
  return { ...content, ...noLogic, when: undefined, rule: whole, example: undefined };
}

/** A header may spell `ruledOut` as "Ruled out". */
function cellUnder(name: string, values: Values): Json | undefined {
  const column = Object.keys(values).find((key) => key.replaceAll('_', '') === name.toLowerCase());
  return column === undefined ? undefined : values[column];
}

/** A table holds only text, so a cell is read as the type that the schema has for its field. */
function cellAs(name: keyof LessonContent, cell?: Json): unknown {
  const { type } = contentSchema.shape[name].unwrap().def;
  if (type === 'string') return textIn(cell);
  if (type === 'array') return listIn(cell);
  if (type === 'boolean') return flagIn(cell);
  return typeof cell === 'string' ? (parseJson(cell) ?? cell) : cell;
}

function textIn(cell?: Json): string | undefined {
  return typeof cell === 'object' || cell === undefined ? undefined : withoutFormulaGuard(`${cell}`.trim());
}

function listIn(cell?: Json): string[] | undefined {
  return Array.isArray(cell) ? cell.flatMap((one) => textIn(one) ?? []) : textIn(cell)?.split(/[,;]/);
}

/** Any other cell stays as it is, for the schema to refuse. */
function flagIn(cell?: Json): Json | undefined {
  const text = textIn(cell) ?? '';
  if (/^(?:true|yes|1)$/i.test(text)) return true;
  return /^(?:false|no|0)$/i.test(text) ? false : cell;
}
