import type { LessonDraft } from '../../../core/lesson.js';
import { unique } from '../../../core/lists.js';
import { within } from '../../../core/scope.js';
import type { StoredTrace } from '../../../core/store.js';
import type { Fix } from '../../../core/taxonomy.js';
import { clipped, mentions, wholeSentences } from '../../../core/text.js';
import { askOnce } from '../../../platform/models/ask.js';
import { withNote } from '../../../platform/models/fit.js';
import { quoted } from '../../../platform/models/transcript.js';
import { copiedFrom } from '../../common-text/copied.js';
import { leftOut, type Token } from '../../common-text/token.js';
import type { ModelContext } from '../../model/context.js';
import { isInPrompt } from '../../model/whole-run.js';
import { readTaxonomy } from '../../taxonomy/taxonomy.js';
import { tracesOf } from '../../traces-of.js';
import { type FailedCase, type FixAnswer, fixAnswer, fixRequest } from './request.js';
import type { Topic } from './topics.js';

/** A lesson has yet to be screened. */
export interface ProposedFix {
  type: string;
  fix: Fix;
  lesson?: LessonDraft;
}

type CopiedIn = (text: string) => Token[];

/** Asks for the fix of one type. An answer that fails the checks is sent back once. */
export async function proposeFix(
  topic: Topic,
  tools: readonly string[],
  context: ModelContext,
): Promise<ProposedFix | null> {
  const { store, models } = context;
  const type = (await readTaxonomy(store)).type(topic.type);
  const evidence = await tracesOf(
    store,
    topic.cases.map(({ trajectory }) => trajectory),
  );
  const cases = topic.cases.flatMap(({ trajectory, ...fault }) =>
    evidence.filter(({ id }) => id === trajectory).map((trace) => ({ trace, ...fault })),
  );
  if (!type || cases.length === 0) return null;
  const model = models('reflector');
  const scope = within(context.scope, 'fix', type.id);
  const copiedIn = copiedFrom(evidence, await context.commonText(evidence));
  const request = fixRequest(model, type, cases);

  const first = await askOnce(model, fixAnswer, request, scope);
  const problems = 'value' in first ? problemsWith(first.value, evidence, copiedIn) : [first.problem];
  const earlier = 'value' in first ? `${quoted('earlier answer', JSON.stringify(first.value))}\n` : '';
  const note = `${earlier}An earlier answer failed these checks. Answer again in full.\n${problems.join('\n')}`;
  const again = { ...request, messages: withNote(request.messages, note) };
  const second = problems.length > 0 ? await askOnce(model, fixAnswer, again, within(scope, 'again')) : first;
  const reply = 'value' in second ? second : first;
  if (!('value' in reply)) {
    scope.emit({ type: 'item_dropped', item: `the fix for "${type.name}"`, reason: reply.problem });
    return null;
  }
  const fix = { ...fixOf(reply.value, evidence, copiedIn), runs: topic.runs };
  return { type: type.id, fix, lesson: lessonOf(reply.value, type.id, cases, tools) };
}

function problemsWith(
  { lesson, promptChange }: FixAnswer,
  evidence: readonly StoredTrace[],
  copiedIn: CopiedIn,
): string[] {
  const shared = [lesson?.when, lesson?.rule, promptChange?.after].join('\n');
  const words = unique(copiedIn(shared).map(({ text }) => text));
  return [
    words.length > 0 &&
      `Too few users' runs hold these words for them to be shown to others. Say it without them:\n${quoted('words', words.join(', '))}`,
    promptChange &&
      !isInPrompt(promptChange.before, evidence) &&
      '"before" does not stand in the prompt word for word.',
  ].filter((problem) => typeof problem === 'string');
}

function fixOf(
  { best, reason, lesson, promptChange, toolChange }: FixAnswer,
  evidence: readonly StoredTrace[],
  copiedIn: CopiedIn,
): Omit<Fix, 'runs'> {
  const cleaned = (text: string): string => leftOut(text, copiedIn(text));
  const isSound =
    promptChange !== null && promptChange.after.trim() !== '' && isInPrompt(promptChange.before, evidence);
  const prompt = isSound
    ? { before: cleaned(promptChange.before), after: cleaned(promptChange.after) }
    : undefined;
  const tool = toolChange?.trim() ? cleaned(clipped(toolChange, 500)) : undefined;
  const given = { lesson, prompt, tool, none: true };
  const kind = ([best, 'lesson', 'prompt', 'tool'] as const).find((one) => given[one]) ?? 'none';
  return { kind, reason: cleaned(clipped(reason, 400)), ...(kind !== 'none' && { prompt, tool }) };
}

function lessonOf(
  { best, lesson, toolChange }: FixAnswer,
  type: string,
  cases: readonly FailedCase[],
  tools: readonly string[],
): LessonDraft | undefined {
  if (!lesson || best === 'none') return undefined;
  const evidence = cases.map(({ trace }) => trace);
  const quote = clipped(lesson.quote, 400).replace(/^["“]|["”]$/g, '');
  const isQuoted = quote.length >= 20 && isInPrompt(quote, evidence);
  const offered = evidence.flatMap(({ trajectory }) => trajectory.tools ?? []).map(({ name }) => name);
  return {
    when: clipped(lesson.when, 300).replace(/^(?:when(?:ever)?|if)\b[\s:,]*|[.:,]$/gi, ''),
    rule: wholeSentences(lesson.rule, 700),
    example: isWorked(lesson.example, lesson.rule) ? wholeSentences(lesson.example, 400) : undefined,
    quote: isQuoted ? { line: quote, stance: 'enforces' } : undefined,
    toolFix: clipped(toolChange ?? '', 500) || undefined,
    type,
    tools: unique([...tools, ...offered]).filter((name) => mentions(`${lesson.when} ${lesson.rule}`, name)),
    evidence: cases.map(({ trace, step }) => ({ trajectory: trace.id, step })),
    sources: evidence.map(({ taskKey }) => taskKey),
    author: 'model',
    status: 'candidate',
  };
}

/** A weak model stops inside a bracket, gives its rule again, or gives a user's line with no action after it. */
const isWorked = (example: string, rule: string): boolean =>
  example.trim() !== '' &&
  example.split(/[([{]/).length <= example.split(/[)\]}]/).length &&
  !mentions(example, rule) &&
  !/^\s*user:(?!.*(?:agent|assistant|->|\w\())/is.test(example);
