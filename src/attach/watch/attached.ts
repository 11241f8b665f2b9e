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
  const { prompt, places, binding, tools, isFinal } = request;
  const { id } = conversation;
  const steps = conversation.stepsWith(prompt);
  const moment = (): Moment => ({ steps, tools, interventions: conversation.interventions });
  const newest = places.findLast(({ at }) => at > binding.at);
  const anchor = prompt.at(-1)?.role === 'assistant' ? undefined : newest?.anchor;
  const interventions: Intervention[] = [];
  const ended = new AbortController();

  function record(made: Intervention | undefined, canTell = !shadow && anchor !== undefined): void {
    if (!made) return;
    const one = canTell || !made.note ? made : untold(made);
    conversation.interventions = [...conversation.interventions, { ...one, anchor }];
    interventions.push(one);
    watcher.tell(one, id);
  }

  /** A host may run the calls that a cut stream did bring, so those are guarded too. */
  async function holds(reply: readonly Step[], isWhole: boolean): Promise<boolean> {
    if (!isWhole && needsApproval(watch.guards))
      throw new CallDeclined(
        'The reply is not whole or not readable, so its calls cannot be approved. Is it made in the background?',
      );
    const canAskAgain = !isFinal && anchor !== undefined;
    const made = await guardsOn(
      reply.flatMap(({ calls = [] }) => calls),
      moment(),
      {
        guards: canAskAgain && !shadow ? watch.guards : weakened(watch.guards),
        reads: watch.reads,
        approve: watch.approve,
        lessonsOn: (tool) => watcher.lessonsOn(tool, id),
        conversation: id,
        signal: ended.signal,
      },
    );
    for (const one of made) record(one, canAskAgain);
    const held = made.find(({ note }) => note);
    if (held && !canAskAgain) throw new CallDeclined(`${held.sign} It did not run.`);
    return held !== undefined;
  }

  watcher.offered(tools);
  if (watch.triggers.length > 0) {
    const reflecting = awaited((scope) => reflectionAt(watch, moment(), scope)).then((made) => record(made));
    if (!shadow) await reflecting;
  }
  // A reply can call a tool that the request does not list by name.
  const isGuarded = needsApproval(watch.guards) || tools?.some(({ name }) => guardOn(name, watch, { tools }));
  return {
    interventions,
    placed: () => placedNotes(conversation, request, watcher),
    holds: isGuarded ? holds : undefined,
    end(isAnswered) {
      ended.abort();
      const spoken = isAnswered &&
        watch.triggers.length > 0 && { ...moment(), steps: conversation.stepsWith([]) };
      if (spoken) meanwhile((scope) => anticipate(watch, spoken, scope));
    },
  };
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
