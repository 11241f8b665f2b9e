import { z } from 'zod';
import { type Lesson, type LessonDraft, lessonText } from '../../core/lesson.js';
import { unique } from '../../core/lists.js';
import type { Model } from '../../core/model.js';
import type { Scope } from '../../core/scope.js';
import type { StoredTrace } from '../../core/store.js';
import type { FailureType, Fault } from '../../core/taxonomy.js';
import { clipped, mentions } from '../../core/text.js';
import { askFor } from '../../platform/models/ask.js';
import { quoted } from '../../platform/models/transcript.js';
import { attemptOf, instructionsOf, reviewer, room, systemPromptOf } from './dossier.js';

/** A failure type, with failures of it from different tasks. */
export interface Cluster {
  type: FailureType;
  /** A `reason` is the meso level's. It is absent where it could quote the reference. */
  cases: readonly { trace: StoredTrace; fault: Pick<Fault, 'step'> & { reason?: string } }[];
  /** What code wrote for this type. */
  known?: Lesson;
  /** Words of single users that an earlier answer held. */
  avoid?: readonly string[];
}

const question = `These attempts at different tasks share the failure type above. Write one lesson that would prevent it in future tasks.
pattern: one sentence on what the agent keeps doing wrong.
quote: the sentence of the instructions that bears on this, word for word, or "" if there is none.
stance: whether your lesson enforces that sentence or contradicts it.
when: the situation in which the lesson applies, starting with "When".
rule: one or two sentences that tell the agent exactly what to check or do. Name the tool, argument or fact. "Be careful" is no rule.
example: one short made-up case and the right action in it.
toolFix: what to change in a tool, if the tool could prevent this by itself, or "".
Use no name, identifier or answer from the attempts.`;

/** A weak model forgets to escape a call's first quote, and a grammar then ends the text there. */
const isWhole = (text: string): boolean => text.split(/[([{]/).length <= text.split(/[)\]}]/).length;

const text = z.string().max(900);
const answer = z.object({
  pattern: text,
  quote: text,
  stance: z.enum(['enforces', 'contradicts']),
  when: text.min(5),
  rule: text.min(10).refine(isWhole, 'It stops inside a bracket.'),
  example: text,
  toolFix: text,
});

/** SaMuLe's macro level: one type, across tasks, gives a lesson. It has yet to be screened. */
export async function macro(
  model: Model,
  { type, cases, known, avoid }: Cluster,
  scope: Scope,
): Promise<LessonDraft> {
  const trajectories = cases.map(({ trace }) => trace.trajectory);
  const parts = [
    ...trajectories.slice(0, 1).map((first) => instructionsOf(first, room(model, 'instructions'))),
    ...cases.map(({ trace, fault: { step, reason = '' } }) => {
      const attempt = attemptOf(trace.trajectory, [step], room(model, 'attempt') / cases.length);
      return quoted('attempt', `${attempt}\nThe mistake is at step ${step}. ${clipped(reason, 300)}`);
    }),
    quoted('failure type', `${type.name}: ${type.definition}`),
    known &&
      `Make this first draft more specific, and name the same tool:\n${quoted('draft', lessonText(known))}`,
    question,
    avoid &&
      `The lesson is for other users, so it must not hold any of these words:\n${quoted('words', avoid.join(', '))}`,
  ];
  const messages = [
    { role: 'system', text: reviewer },
    { role: 'user', text: parts.filter(Boolean).join('\n\n') },
  ] as const;
  const reply = await askFor(model, answer, { messages, maxTokens: 400 }, scope);

  const quote = clipped(reply.quote, 400).replace(/^["“]|["”]$/g, '');
  const isQuoted =
    quote.length >= 20 && trajectories.every((one) => clipped(systemPromptOf(one), 1e5).includes(quote));
  const tools = trajectories.flatMap(({ steps, tools = [] }) => [
    ...tools,
    ...steps.flatMap(({ calls = [] }) => calls),
  ]);
  return {
    when: clipped(reply.when, 300).replace(/^(?:when(?:ever)?|if)\b[\s:,]*|[.:,]$/gi, ''),
    rule: clipped(reply.rule, 600),
    example: (isWorked(reply.example, reply.rule) && clipped(reply.example, 400)) || undefined,
    quote: isQuoted ? { line: quote, stance: reply.stance } : known?.quote,
    toolFix: (isWhole(reply.toolFix) && clipped(reply.toolFix, 300)) || undefined,
    type: type.id,
    tools: unique(tools.map(({ name }) => name)).filter((name) =>
      mentions(`${reply.when} ${reply.rule}`, name),
    ),
    cues: known?.cues,
    evidence: cases.map(({ trace, fault }) => ({ trajectory: trace.id, step: fault.step })),
    author: 'model',
    status: 'candidate',
  };
}

/** A weak model gives its rule again, or a user's line with no action after it. */
const isWorked = (example: string, rule: string): boolean =>
  isWhole(example) &&
  !mentions(example, rule) &&
  !/^\s*user:(?!.*(?:agent|assistant|->|\w\())/is.test(example);
