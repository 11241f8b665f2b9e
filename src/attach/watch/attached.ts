import type { Intervention } from '../../core/intervention.js';
import type { Exposure, Lesson } from '../../core/lesson.js';
import type { Scope } from '../../core/scope.js';
import type { Step, Trajectory } from '../../core/trial.js';
import type { Placed } from '../conversation/advise.js';
import type { Conversation } from '../conversation/conversation.js';
import { type Binding, markOf } from '../thinking/binding.js';
import type { CheckSet } from './check-set.js';
import { actionOf, type CheckedReply, type CheckRules, checksOn, isChecked } from './checks.js';
import { CallDeclined, type Guarding, guardOn, guardsOn, needsApproval } from './guards.js';
import type { Moment } from './moment.js';
import type { Watch } from './options.js';
import type { NotePosition } from './places.js';
import { anticipate, reflectionAt } from './reflect.js';

/** A watch over the conversations of an agent that is not ours. */
export interface Watcher {
  watch: Watch & CheckRules;
  /** It only records what it would have said. Approval guards work as ever. */
  shadow: boolean;
  lessonsOn(tool: string, conversation: string): ReturnType<Guarding['lessonsOn']>;
  /** Those in force. Must not throw. */
  checks(): Promise<CheckSet>;
  /** For a lesson whose check has fired. */
  exposureOf(lesson: Lesson, conversation: string | undefined): Exposure;
  /** Gives the work's result, or nothing if it fails or is late. */
  awaited<Result>(work: (scope: Scope) => Promise<Result>): Promise<Result | undefined>;
  meanwhile(work: (scope: Scope) => Promise<unknown>): void;
  /** To be told of the tools in each request. */
  offered(tools: Trajectory['tools']): void;
  /** Must not throw. */
  tell(intervention: Intervention, conversation: string): void;
}

export interface Request extends Pick<Trajectory, 'tools'> {
  prompt: readonly Step[];
  places: readonly NotePosition[];
  binding: Binding;
  /** The provider adds each reply to a conversation of its own, so none can be taken back. */
  isFinal: boolean;
}

export interface ReplyState {
  isWhole: boolean;
  /** The host has its text already. */
  isSeen: boolean;
}

export interface WatchedTurn {
  /** Those of this turn. */
  interventions: readonly Intervention[];
  /** For all the notes so far. */
  placed(): Placed;
  /** Set where a guard or a check is on one of the tools. True when the reply is held back, and the model is to be asked again. */
  holds?(reply: readonly Step[], state: ReplyState): Promise<boolean>;
  /** Only the reply's calls need to wait for that. */
  streamsWords: boolean;
  /** Once the reply, if there was one, has joined the conversation. */
  end(isAnswered: boolean): void;
}

export async function watchTurn(
  conversation: Conversation,
  request: Request,
  watcher: Watcher,
): Promise<WatchedTurn> {
  const { watch, shadow, awaited, meanwhile } = watcher;
  const { tools } = request;
  const ended = new AbortController();
  const turn = turnState(conversation, request, watcher, ended.signal);

  const reading = watcher.checks();
  watcher.offered(tools);
  if (watch.triggers.length > 0) {
    const reflecting = awaited((scope) => reflectionAt(watch, turn.moment(), scope)).then((made) =>
      turn.record(made),
    );
    if (!shadow) await reflecting;
  }
  // A reply can call a tool that the request does not list by name.
  const isGuarded = needsApproval(watch.guards) || tools?.some(({ name }) => guardOn(name, watch, { tools }));
  const set = await reading;
  const atEnd = set.on(undefined);
  const hasChecks = tools?.length
    ? atEnd.length > 0 || tools.some(({ name }) => set.on(name).length > 0)
    : set.lessons.length > 0;
  // Words that a check may refuse, or that a person must approve, cannot go ahead of it.
  const holdsWords = !shadow && atEnd.some((lesson) => actionOf(lesson, watch) !== 'second-look');
  async function holds(reply: readonly Step[], state: ReplyState): Promise<boolean> {
    if (await stopsReply(turn, watcher, set, checkedReply(reply, state))) return true;
    return Boolean(isGuarded) && holdsReply(turn, watcher, reply, state.isWhole);
  }
  return {
    interventions: turn.interventions,
    placed: () => placedNotes(conversation, request, watcher),
    holds: isGuarded || hasChecks ? holds : undefined,
    streamsWords: hasChecks && !isGuarded && !holdsWords,
    end(isAnswered) {
      ended.abort();
      if (!isAnswered || watch.triggers.length === 0) return;
      const spoken = { ...turn.moment(), steps: conversation.stepsWith([]) };
      meanwhile((scope) => anticipate(watch, spoken, scope));
    },
  };
}

interface TurnState {
  conversation: string;
  /** Aborts when the turn ends. */
  signal: AbortSignal;
  /** A note has a place in the request, and the reply can be taken back. */
  canAskAgain: boolean;
  interventions: readonly Intervention[];
  moment(): Moment;
  record(made: Intervention | undefined, canTell?: boolean): void;
}

function turnState(
  conversation: Conversation,
  request: Request,
  watcher: Watcher,
  signal: AbortSignal,
): TurnState {
  const { prompt, places, binding, tools, isFinal } = request;
  const { id } = conversation;
  let steps: readonly Step[] | undefined;
  const newest = places.findLast(({ at }) => at > binding.at);
  const anchor = prompt.at(-1)?.role === 'assistant' ? undefined : newest?.anchor;
  const interventions: Intervention[] = [];
  return {
    conversation: id,
    signal,
    canAskAgain: !isFinal && anchor !== undefined,
    interventions,
    moment() {
      steps ??= conversation.stepsWith(prompt);
      return { steps, tools, interventions: conversation.interventions };
    },
    record(made, canTell = !watcher.shadow && anchor !== undefined) {
      if (!made) return;
      const one = canTell || !made.note ? made : untold(made);
      conversation.interventions = [...conversation.interventions, { ...one, anchor }];
      interventions.push(one);
      watcher.tell(one, id);
    },
  };
}

/** A call that has its result in the reply was run by the provider, and is past stopping. */
function checkedReply(reply: readonly Step[], { isWhole, isSeen }: ReplyState): CheckedReply {
  const answered = new Set(reply.flatMap(({ result }) => result?.callId ?? []));
  const calls = reply.flatMap((step) => step.calls ?? []).filter(({ id }) => !answered.has(id));
  const said = reply.filter(({ role }) => role === 'assistant');
  const text = said.flatMap((step) => step.text || []).join('\n');
  return { text, calls, isEnd: isWhole && calls.length === 0, isSeen };
}

async function stopsReply(
  turn: TurnState,
  watcher: Watcher,
  set: CheckSet,
  reply: CheckedReply,
): Promise<boolean> {
  if (!isChecked(reply, set)) return false;
  const { conversation, signal, canAskAgain } = turn;
  const made = await checksOn(reply, turn.moment(), {
    ...watcher.watch,
    set,
    exposureOf: (lesson) => watcher.exposureOf(lesson, conversation),
    isFinal: !canAskAgain,
    conversation,
    signal,
  });
  return recordHolds(turn, made);
}

function recordHolds({ record, canAskAgain }: TurnState, made: readonly Intervention[]): boolean {
  for (const one of made) record(one, canAskAgain);
  const held = made.find(({ note }) => note);
  if (held && !canAskAgain) throw new CallDeclined(`${held.sign} It did not run.`);
  return held !== undefined;
}

/** A host may run the calls that a cut stream did bring, so those are guarded too. */
async function holdsReply(
  turn: TurnState,
  watcher: Watcher,
  reply: readonly Step[],
  isWhole: boolean,
): Promise<boolean> {
  const { watch, shadow } = watcher;
  const { conversation, signal, canAskAgain } = turn;
  if (!isWhole && needsApproval(watch.guards))
    throw new CallDeclined(
      'The reply is incomplete or unreadable, so its tool calls cannot be held for approval. If it is a background response, turn that off.',
    );
  const calls = reply.flatMap((step) => step.calls ?? []);
  const made = await guardsOn(calls, turn.moment(), {
    guards: canAskAgain && !shadow ? watch.guards : weakened(watch.guards),
    reads: watch.reads,
    approve: watch.approve,
    lessonsOn: (tool) => watcher.lessonsOn(tool, conversation),
    conversation,
    signal,
  });
  return recordHolds(turn, made);
}

/** The notes of reflections, guards and checks, each beside its message. In shadow, the agent hears only of declined calls. */
export function placedNotes(
  { interventions }: Conversation,
  { places, binding }: Pick<Request, 'places' | 'binding'>,
  { shadow }: Pick<Watcher, 'shadow'>,
): Placed {
  const told = interventions.filter(({ note, cause }) => note && (!shadow || cause === 'approval'));
  const placed: Placed = { inserts: [], marks: [] };
  for (const { anchor, at, insert } of places) {
    const notes = told
      .flatMap((one) => (one.anchor === anchor ? one.note : []))
      .filter((note) => at > binding.at || binding.had(markOf(anchor, note)));
    if (notes.length > 0) placed.inserts.push(insert(notes.join('\n')));
    placed.marks.push(...notes.map((note) => markOf(anchor, note)));
  }
  return placed;
}

const untold = (made: Intervention): Intervention => ({
  ...made,
  sign: `${made.sign}\nThe agent was not told: ${made.note}`,
  note: '',
});

const weakened = (guards: Watch['guards']): Watch['guards'] =>
  new Map([...guards].map(([tool, kind]) => [tool, kind === 'approval' ? kind : 'show']));
