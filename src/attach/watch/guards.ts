import { withoutAdvice } from '../../core/advice.js';
import { UnrepeatError } from '../../core/errors.js';
import type { Intervention } from '../../core/intervention.js';
import { type Exposure, type Lesson, lessonText } from '../../core/lesson.js';
import { callText } from '../../core/message.js';
import { untilAborted } from '../../core/scope.js';
import { clipped } from '../../core/text.js';
import { type Call, isSame } from '../../learn/examine/actions.js';
import type { Moment } from './moment.js';
import { isSameName, mayName } from './tool-names.js';

/**
 * - `show`: the host is told of the lessons, and the call goes on.
 * - `second-look`: the agent is shown them, and chooses its step again.
 * - `approval`: the call waits for a person.
 *
 * The strictest comes last.
 */
export const guardKinds = ['show', 'second-look', 'approval'] as const;
export type GuardKind = (typeof guardKinds)[number];

export interface HeldCall {
  call: Call;
  lessons: readonly Lesson[];
  conversation?: string;
  /** What the user has said so far, oldest first. */
  messages?: readonly string[];
  /** Aborts when nobody waits for the answer any more. */
  signal: AbortSignal;
}

/** Only `true` approves. A text declines, and the agent is told it as the reason. */
export type Approve = (held: HeldCall) => boolean | string | Promise<boolean | string>;

export interface GuardRules {
  guards: ReadonlyMap<string, GuardKind>;
  /** The tools that are declared to change nothing. */
  reads?: readonly string[];
}

export interface Guarding extends GuardRules, Pick<HeldCall, 'conversation' | 'signal'> {
  approve?: Approve;
  /** With an exposure for each, and for each that is withheld. */
  lessonsOn(tool: string): Promise<{ lessons: readonly Lesson[]; exposures: readonly Exposure[] }>;
}

/** The agent keeps making calls that a person declines, or its calls cannot be checked. None of them is let through. */
export class CallDeclined extends UnrepeatError {}

export const mostHolds = 3;

/** In characters. The agent is told no more of why a call was declined. */
export const longestReason = 2000;

export const needsApproval = (guards: Guarding['guards']): boolean =>
  [...guards.values()].includes('approval');

const namedGuards = (tool: string, guards: GuardRules['guards']): [string, GuardKind][] =>
  [...guards].filter(([name]) => name !== '*' && mayName(name, tool));

/**
 * The strictest that applies. `*` stands for every tool that has no guard of its own and is not declared to only read.
 * A name behind a namespace may be another tool's, so it adds a guard and never lifts one.
 */
export function guardOn(
  tool: string,
  { guards, reads = [] }: GuardRules,
  { tools }: Pick<Moment, 'tools'>,
): GuardKind | undefined {
  const named = namedGuards(tool, guards);
  const effect = tools?.find(({ name }) => name === tool)?.effect;
  const onlyReads = effect ? effect === 'read' : reads.some((name) => isSameName(name, tool));
  const isExempt = onlyReads || named.some(([name]) => isSameName(name, tool));
  const kinds = [...named.map(([, kind]) => kind), isExempt ? undefined : guards.get('*')];
  return guardKinds.findLast((kind) => kinds.includes(kind));
}

/** Gives a function that takes the tools on offer, and warns once of each guard that has matched none so far. */
export function unmatchedGuards({
  guards,
}: GuardRules): (tools: Moment['tools'], warn: (message: string) => void) => void {
  const unchecked = new Set([...guards.keys()].filter((name) => name !== '*'));
  return (tools, warn) => {
    if (!tools?.length) return;
    const offered = tools.map(({ name }) => name);
    for (const name of unchecked)
      if (!offered.some((tool) => mayName(name, tool)))
        warn(
          `The guard on ${name} has matched no tool that the agent was offered. Check its spelling against: ${clipped(offered.join(', '), 600)}`,
        );
    unchecked.clear();
  };
}

/**
 * What the guards do about the calls of one step. If any has a note, none of the calls may run,
 * and the agent is to be asked again with the note in view.
 */
export async function guardsOn(
  calls: readonly Call[],
  moment: Moment,
  guarding: Guarding,
): Promise<Intervention[]> {
  const guarded = calls.flatMap(({ name, arguments: given }) => {
    const kind = guardOn(name, guarding, moment);
    return kind ? { kind, call: { name, arguments: given } } : [];
  });
  const made: Intervention[] = [];
  const now = (): Moment => ({ ...moment, interventions: [...moment.interventions, ...made] });
  for (const { kind, call } of guarded)
    if (kind !== 'approval') made.push(...(await lookAt(call, kind, now(), guarding)));
  // Nobody is asked about a step that is to be taken again anyway.
  for (const { kind, call } of guarded)
    if (kind === 'approval' && !made.some(({ note }) => note))
      made.push(...(await askAbout(call, now(), guarding)));
  return made;
}

/** Since the user last spoke. After that, they may have changed their mind or asked for something else. */
function recent({ steps, interventions }: Moment): Intervention[] {
  const spoke = steps.findLastIndex(({ role, injected }) => role === 'user' && !injected);
  return interventions.filter(({ step, call, check }) => call && !check && step > spoke);
}

const holdsAt = (moment: Moment): number =>
  recent(moment).filter(({ step, note }) => note && step === moment.steps.length).length;

const listed = (lessons: readonly Lesson[]): string =>
  lessons.map((one) => `\n- ${lessonText(one)}`).join('');
export const shortText = (call: Call): string => clipped(callText(call), 600);

async function lookAt(
  call: Call,
  cause: GuardKind,
  moment: Moment,
  { guards, lessonsOn }: Guarding,
): Promise<Intervention[]> {
  const looks = recent(moment).filter((one) => one.cause === cause);
  const hasLooked = holdsAt(moment) >= mostHolds || looks.some((one) => one.call?.name === call.name);
  if (hasLooked && cause !== 'show') return [];
  const { lessons, exposures } = await lessonsOn(call.name);
  const seen = new Set(looks.flatMap((one) => one.exposures ?? []).map(({ lesson }) => lesson));
  const isNew = namedGuards(call.name, guards).length > 0 || lessons.some(({ id }) => !seen.has(id));
  const sign = `The agent is about to call ${shortText(call)}.${listed(lessons)}`;
  const passing = { step: moment.steps.length, cause, sign, call, note: '', move: 'go-on' } as const;
  if (cause === 'show') return isNew ? [passing] : [];
  // A lesson that was withheld is recorded at the moment when it would have been shown.
  if (!isNew) return exposures.some(({ lesson }) => !seen.has(lesson)) ? [{ ...passing, exposures }] : [];

  const against =
    lessons.length > 0
      ? `these lessons from earlier tasks:${listed(lessons)}`
      : 'your instructions and what the user asked for.';
  const note = `You were about to call ${call.name}. It has not run. Check your next step against ${against}`;
  return [{ ...passing, note, move: 'check', exposures }];
}

async function askAbout(call: Call, moment: Moment, guarding: Guarding): Promise<Intervention[]> {
  const step = moment.steps.length;
  const asked = recent(moment).filter((one) => one.cause === 'approval' && isSame(one.call as Call, call));
  if (asked.some(({ note }) => note) || holdsAt(moment) >= 2 * mostHolds)
    throw new CallDeclined(
      `The agent insists on calling ${call.name}, which was not approved. It did not run.`,
    );

  const { lessons } = await guarding.lessonsOn(call.name);
  const answer = await answerOf(call, lessons, moment, guarding);
  const about = { step, cause: 'approval', call };
  if (answer === true)
    return [{ ...about, sign: `${shortText(call)} was approved.`, note: '', move: 'go-on' }];
  const sign = `${shortText(call)} was not approved.${answer}`;
  return [
    { ...about, sign, note: `${sign}\nIt has not run. Do not make that call again.`, move: 'change-plan' },
  ];
}

/** Waits for a person. Gives `true`, or else their reason behind a space, which may be empty. */
export async function answerOf(
  call: Call,
  lessons: readonly Lesson[],
  { steps }: Moment,
  { approve, conversation, signal }: Pick<Guarding, 'approve' | 'conversation' | 'signal'>,
): Promise<true | string> {
  signal.throwIfAborted();
  const said = steps.filter(({ role, injected }) => role === 'user' && !injected);
  const messages = said.map(({ text }) => withoutAdvice(text).trim()).filter(Boolean);
  const answer = await untilAborted(
    Promise.resolve(approve?.({ call, lessons, conversation, messages, signal })),
    signal,
  );
  if (answer === true) return true;
  return typeof answer === 'string' && answer ? ` ${clipped(answer, longestReason)}` : '';
}
