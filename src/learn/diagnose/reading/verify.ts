import type { StoredTrace } from '../../../core/store.js';
import { type Fault, type Party, parties, type Quote } from '../../../core/taxonomy.js';
import { clipped } from '../../../core/text.js';
import { speakerAt } from '../../examine/run.js';
import { promptOf, referenceLines, stepText, toolsOf } from '../../model/whole-run.js';
import type { Answer } from './answer.js';

/** What is left of an answer once code has checked it against the run. */
export interface Verified {
  answer: Answer;
  /** Set where the quotes support a cause. */
  fault?: Fault;
  /** The run has no verdict, and quotes support that it went right. */
  isRight?: boolean;
  /** What failed the checks, in words for the model. */
  problems: string[];
}

/** Anything shorter stands in most runs by chance. */
const shortestQuote = 4;
const longestQuote = 400;

/** A model copies words faithfully, but not always their escapes, quotation marks, emphasis or spacing. */
const plain = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\\+u([\da-f]{4})/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\\+[nrt]/g, '')
    .replace(/&lt;/g, '<')
    .replace(/[\s\\"'`*‘’“”]/g, '');

/** Whether the quote stands in the text. An ellipsis may stand for words that it leaves out. */
export function isQuoted(quote: string, text: string): boolean {
  const whole = plain(text);
  const pieces = quote
    .split(/…|\.{3}/)
    .map(plain)
    .filter(Boolean);
  let from = 0;
  for (const piece of pieces) {
    const at = whole.indexOf(piece, from);
    if (at < 0) return false;
    from = at + piece.length;
  }
  return pieces.some((piece) => piece.length >= Math.min(shortestQuote, whole.length));
}

export function verified(answer: Answer, trace: StoredTrace): Verified {
  const given = answer.quotes.map(({ step, text }): Quote => ({ step: step ?? undefined, text }));
  const found = given.filter(({ step, text }) => isQuoted(text, sourceOf(step, trace)));
  const problems = given.filter((quote) => !found.includes(quote)).map(notFound);
  const { atFault, step } = answer;
  if (atFault === 'cannot tell') return { answer, problems: [] };
  const hasFailed = trace.verdict?.passed === false;
  if (!hasFailed && (atFault === 'nobody' || atFault === 'label')) {
    const isRight = found.some((quote) => quote.step !== undefined);
    return { answer, isRight, problems: isRight ? [] : [...problems, 'It quotes no step.'] };
  }
  const party = parties.find((one) => one === atFault) ?? 'label';
  const at =
    step ?? (party === 'label' ? found.findLast((quote) => quote.step !== undefined)?.step : undefined);
  const lack = lackOfSupport(party, at, found, trace);
  if (lack || at === undefined) return { answer, problems: [...problems, lack ?? ''] };
  const fault: Fault = {
    step: at,
    speaker: speakerAt(trace.trajectory, at),
    reason: clipped(answer.cause, 900),
    atFault: party,
    pattern: clipped(answer.pattern, 160),
    quotes: found.map((quote) => ({ ...quote, text: clipped(quote.text, longestQuote) })),
  };
  return { answer, fault, problems };
}

const notFound = ({ step, text }: Quote): string =>
  `"${clipped(text, 200)}" is not in ${step === undefined ? 'the prompt, the tools, the comment or the reference' : `step ${step}`}.`;

function sourceOf(step: number | undefined, { trajectory, verdict, reference }: StoredTrace): string {
  if (step !== undefined) return stepsAt(step, trajectory.steps).map(stepText).join('\n');
  const outside = [promptOf(trajectory), toolsOf(trajectory), trajectory.task.input, verdict?.feedback];
  return [...outside, reference && referenceLines(reference)].join('\n');
}

const stepsAt = (at: number, steps: StoredTrace['trajectory']['steps']) =>
  steps.filter(({ index }) => index === at);

/** A cause needs words from the step at fault, and other words that they go against. */
function lackOfSupport(
  party: Party,
  at: number | undefined,
  quotes: readonly Quote[],
  { trajectory }: StoredTrace,
): string | undefined {
  const steps = at === undefined ? [] : stepsAt(at, trajectory.steps);
  if (steps.length === 0) return 'It names no step of this run as the one at fault.';
  if (party === 'agent' && !steps.some(({ role, speaker }) => role === 'assistant' || speaker !== undefined))
    return `Step ${at} is not one of the agent's.`;
  const isEmpty = steps.every(({ text, calls = [] }) => text.trim() === '' && calls.length === 0);
  if (!isEmpty && !quotes.some(({ step }) => step === at))
    return `No quote is from step ${at}, which it says is at fault.`;
  const distinct = new Set(quotes.map(({ text }) => plain(text)));
  return distinct.size < (isEmpty ? 1 : 2)
    ? 'It needs a second quote, which shows why the step was wrong.'
    : undefined;
}
