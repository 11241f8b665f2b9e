import type { Intervention } from '../../core/intervention.js';
import type { Scope } from '../../core/scope.js';
import type { Step, Trajectory } from '../../core/trial.js';
import type { Placed } from '../conversation/advise.js';
import type { Conversation } from '../conversation/conversation.js';
import { type Binding, markOf } from '../thinking/binding.js';
import { CallDeclined, type Guarding, guardOn, guardsOn, needsApproval } from './guards.js';
import type { Moment } from './moment.js';
import type { Watch } from './options.js';
import type { NotePosition } from './places.js';
import { anticipate, reflectionAt } from './reflect.js';

/** A watch over the conversations of an agent that is not ours. */
export interface Watcher {
  watch: Watch;
  /** It only records what it would have said. Approval guards work as ever. */
  shadow: boolean;
  lessonsOn(tool: string, conversation: string): ReturnType<Guarding['lessonsOn']>;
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

export interface WatchedTurn {
  /** Those of this turn. */
  interventions: readonly Intervention[];
  /** For all the notes so far. */
  placed(): Placed;
  /** Set where a guard is on one of the tools. True when the reply is held back, and the model is to be asked again. */
  holds?(reply: readonly Step[], isWhole: boolean): Promise<boolean>;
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

  watcher.offered(tools);
  if (watch.triggers.length > 0) {
    const reflecting = awaited((scope) => reflectionAt(watch, turn.moment(), scope)).then((made) =>
      turn.record(made),
    );
    if (!shadow) await reflecting;
  }
  // A reply can call a tool that the request does not list by name.
  const isGuarded = needsApproval(watch.guards) || tools?.some(({ name }) => guardOn(name, watch, { tools }));
  return {
    interventions: turn.interventions,
    placed: () => placedNotes(conversation, request, watcher),
    holds: isGuarded ? (reply, isWhole) => holdsReply(turn, watcher, reply, isWhole) : undefined,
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
  const steps = conversation.stepsWith(prompt);
  const newest = places.findLast(({ at }) => at > binding.at);
  const anchor = prompt.at(-1)?.role === 'assistant' ? undefined : newest?.anchor;
  const interventions: Intervention[] = [];
  return {
    conversation: id,
    signal,
    canAskAgain: !isFinal && anchor !== undefined,
    interventions,
    moment: () => ({ steps, tools, interventions: conversation.interventions }),
    record(made, canTell = !watcher.shadow && anchor !== undefined) {
      if (!made) return;
      const one = canTell || !made.note ? made : untold(made);
      conversation.interventions = [...conversation.interventions, { ...one, anchor }];
      interventions.push(one);
      watcher.tell(one, id);
    },
  };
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
      'The reply is not whole or not readable, so its calls cannot be approved. Is it made in the background?',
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
  for (const one of made) turn.record(one, canAskAgain);
  const held = made.find(({ note }) => note);
  if (held && !canAskAgain) throw new CallDeclined(`${held.sign} It did not run.`);
  return held !== undefined;
}

/** The notes of reflections and guards, each beside its message. In shadow, the agent hears only of declined calls. */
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
