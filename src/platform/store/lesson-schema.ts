import { z } from 'zod';
import { UsageError } from '../../core/errors.js';
import type { LessonDraft, LessonLogic } from '../../core/lesson.js';
import { redacted } from '../redaction/redact.js';

type Shape<Fields> = { [Name in keyof Required<Fields>]: z.ZodType<Fields[Name]> };

const tool = z.string().min(1).max(200);
const unit = z.string().max(200).optional();

const condition = z.union(
  [
    z.strictObject({ mentions: z.array(z.string().min(1).max(200)).min(1).max(100) }),
    z.strictObject({ moreThan: z.number(), unit }),
    z.strictObject({ lessThan: z.number(), unit }),
  ],
  'Give {"mentions": [PHRASE]}, or {"moreThan": NUMBER} or {"lessThan": NUMBER} with an optional "unit"',
);

const order = z
  .strictObject({ first: tool, second: tool, anchor: tool })
  .refine(({ first, second, anchor }) => [first, second].includes(anchor), {
    error: 'Its anchor must be its first tool or its second',
  });

/** Its shape alone. `compileCheck` reads the expression. */
export const checkSchema = z
  .strictObject(
    {
      tool: tool.optional().describe('Without it, the check runs when the agent ends its turn.'),
      stopWhen: z.string().min(1).max(4000).describe('A CEL expression that is true for a mistake.'),
    },
    'Give {"tool": NAME, "stopWhen": EXPRESSION}, or only "stopWhen" to check a reply',
  )
  .refine(({ stopWhen }) => redacted(stopWhen) === stopWhen, {
    error: 'It seems to hold a secret, which would be redacted and so change the rule. Take that out',
  });

/** What code can act on. The store checks it before every write. */
export const logicSchema = z
  .object({
    condition: condition.describe('A test of the request. `when` is rendered from it.'),
    order: order.describe('Two calls that go together. `anchor` is the one that the agent makes anyway.'),
    direction: z.string().describe('What to do where the condition holds. The default is the whole rule.'),
    ruledOut: tool.describe('The tool that must not be called where the condition holds.'),
    forTool: tool.describe('The lesson is left out where another rules this tool out.'),
    prefix: z.string().describe('The lesson is left out where the request has this text before a number.'),
    avoids: z.string().describe('The error that the rule closes with.'),
  } satisfies Shape<LessonLogic>)
  .partial();

/** What a lesson says and when it is recalled. Files and the API take their fields from this, in this order. */
export const contentSchema = z
  .strictObject({
    when: z.string().describe('Completes "When …".'),
    rule: z.string(),
    example: z.string(),
    type: z.string().describe('The failure type that it aims at.'),
    tools: z.array(z.string()).describe('The tools that it is about.'),
    cues: z.array(z.string()).describe('It is recalled where a request has every word of one.'),
    always: z.boolean().describe('It is recalled for every request.'),
    ...logicSchema.shape,
    check: checkSchema.describe('A rule that code runs before a call is made.'),
    afterError: z
      .strictObject({ tool: tool.optional(), says: z.string().min(1).max(4000) })
      .describe('The error that it mends, with … for whatever varies. A hook gives the lesson after it.'),
  } satisfies Partial<Shape<LessonDraft>>)
  .partial();

export type LessonContent = Partial<Pick<LessonDraft, keyof typeof contentSchema.shape>>;

export const contentFields = contentSchema.keyof().options;

export function contentOf(lesson: LessonContent): LessonContent {
  return Object.fromEntries(contentFields.map((name) => [name, lesson[name]]));
}

/** Throws where the value does not fit, and names the field. */
export function expectValid(schema: z.ZodType, value: unknown): void {
  const [issue] = schema.safeParse(value).error?.issues ?? [];
  if (issue) throw new UsageError(`The lesson's "${issue.path.join('.')}" is not valid. ${issue.message}.`);
}
