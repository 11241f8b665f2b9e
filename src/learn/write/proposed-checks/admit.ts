import { messageOf } from '../../../core/errors.js';
import type { LessonCheck } from '../../../core/lesson.js';
import { unique } from '../../../core/lists.js';
import type { Store, StoredTrace } from '../../../core/store.js';
import { clipped } from '../../../core/text.js';
import { redacted } from '../../../platform/redaction/redact.js';
import { type Backtest, backtest, compileCheck, type Example } from '../../checks/index.js';
import type { Token } from '../../common-text/token.js';
import { requestOf } from '../../examine/run.js';
import { tracesOf } from '../../traces-of.js';
import type { ProposedCheck } from './request.js';

export interface Tested {
  proposed: ProposedCheck;
  /** Why it is not admitted, which holds nothing of a run. */
  refusal?: string;
  /** What the model needs to mend it. */
  detail?: string;
  /** The runs that `detail` quotes. */
  shown?: StoredTrace[];
}

export interface Admission {
  store: Store;
  tools: readonly string[];
  /** The keys of the tasks whose failures the model saw. */
  sources: readonly string[];
  copiedIn(text: string): Token[];
}

export const checkOf = ({ tool, stopWhen }: ProposedCheck): LessonCheck => ({
  tool: tool || undefined,
  stopWhen,
});

/** Compiles each check, screens its words, and runs it over the stored runs. */
export async function tested(proposals: readonly ProposedCheck[], admission: Admission): Promise<Tested[]> {
  const { store, sources } = admission;
  const all: Tested[] = proposals.map((proposed) => ({ proposed, ...flawIn(proposed, admission) }));
  const sound = all.filter(({ refusal }) => refusal === undefined);
  const checks = sound.map(({ proposed }, at) => ({ id: `${at}`, check: checkOf(proposed), sources }));
  for (const [at, result] of (await backtest(store, checks)).entries())
    Object.assign(sound[at] as Tested, await failureIn(result, store));
  return all;
}

/** Texts and long numbers are the only way for a run's words into an expression. */
const literals = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\d{4,}/g;

/** A pattern's counts, ranges and classes, which would pass for numbers and codes. */
const patternSyntax = /\{\d{1,3}(?:,\d{0,3})?\}|(?<=\[[^\]]{0,40})\w-\w(?=[^[]{0,40}\])|\\+[bdswBDSW]/g;

function flawIn(proposed: ProposedCheck, { tools, copiedIn }: Admission): Omit<Tested, 'proposed'> {
  if (proposed.tool && !tools.includes(proposed.tool))
    return { refusal: 'It is for a tool that the agent does not have.' };
  try {
    compileCheck(checkOf(proposed));
  } catch (error) {
    return { refusal: 'Its expression is not valid.', detail: messageOf(error) };
  }
  if (redacted(proposed.stopWhen) !== proposed.stopWhen) return { refusal: 'It seems to hold a secret.' };
  const written = (proposed.stopWhen.match(literals) ?? []).map((text) => text.replace(patternSyntax, ' '));
  const texts = [proposed.rule, ...written];
  const words = unique(texts.flatMap(copiedIn).map(({ text }) => text));
  if (words.length === 0) return {};
  return {
    refusal: 'It holds words that are not common to several users.',
    detail: `Do without: ${words.join(', ')}`,
  };
}

async function failureIn(result: Backtest, store: Store): Promise<Omit<Tested, 'proposed'>> {
  const { isWithinLimit, falseStops, passedCalls, unjudgedCalls, calls, examples } = result;
  if (!isWithinLimit)
    return {
      refusal: `It stops ${falseStops} of ${passedCalls} calls in passed runs.`,
      ...(await casesOf(examples.falseStop, store)),
    };
  if (unjudgedCalls > calls / 2)
    return {
      refusal: `It could not judge ${unjudgedCalls} of ${calls} calls.`,
      ...(await casesOf(examples.unjudged, store)),
    };
  return {};
}

async function casesOf(
  examples: readonly Example[],
  store: Store,
): Promise<Pick<Tested, 'detail' | 'shown'>> {
  const traces = await tracesOf(
    store,
    examples.map(({ trajectory }) => trajectory),
  );
  const lines = examples.map(({ trajectory, text, facts }) => {
    const request = traces
      .filter(({ id }) => id === trajectory)
      .map((trace) => clipped(requestOf(trace.trajectory), 600));
    return `- ${text}\n  Facts: ${facts.join('; ')}\n  The user said: ${request.join('')}`;
  });
  return { detail: lines.join('\n'), shown: traces };
}
