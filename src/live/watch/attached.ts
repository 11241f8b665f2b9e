import type { Intervention } from '../../core/intervention.js';
import type { Scope } from '../../core/scope.js';
import type { Step, Trajectory } from '../../core/trial.js';
import type { Insert } from '../../system/json-insert.js';
import type { Conversation } from '../conversation.js';
import { CallDeclined, type Guarding, guardOn, guardsOn, needsApproval } from './guards.js';
import type { Moment } from './moment.js';
import type { Watch } from './options.js';
import type { Place } from './places.js';
import { anticipate, reflectionAt } from './reflect.js';

/** A watch over the conversations of an agent that is not ours. */
export interface Watcher {
  watch: Watch;
  /** It only records what it would have said. */
  shadow: boolean;
  lessonsOn(tool: string, conversation: string): ReturnType<Guarding['lessonsOn']>;
  /** Gives the work's result, or nothing if it fails or is late. */
  awaited<Result>(work: (scope: Scope) => Promise<Result>): Promise<Result | undefined>;
  meanwhile(work: (scope: Scope) => Promise<unknown>): void;
  /** Must not throw. */
  tell(intervention: Intervention, conversation: string): void;
}

export interface Request extends Pick<Trajectory, 'tools'> {
  prompt: readonly Step[];
  places: readonly Place[];
  /** The provider adds each reply to a conversation of its own, so none can be taken back. */
  isFinal: boolean;
}

export interface WatchedTurn {
  /** Those of this turn. */
  interventions: readonly Intervention[];
  /** For all the notes so far. */
  inserts(): Insert[];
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
  const { prompt, places, tools, isFinal } = request;
  const { id } = conversation;
  const steps = conversation.stepsWith(prompt);
  const moment = (): Moment => ({ steps, tools, interventions: conversation.interventions });
  const anchor = prompt.at(-1)?.role === 'assistant' ? undefined : places.at(-1)?.anchor;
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
    if (!isWhole && !shadow && needsApproval(watch.guards))
      throw new CallDeclined(
        'The reply is not whole or not readable, so its calls cannot be approved. Is it made in the background?',
      );
    const canAskAgain = !shadow && !isFinal && anchor !== undefined;
    const made = await guardsOn(
      reply.flatMap(({ calls = [] }) => calls),
      moment(),
      {
        guards: canAskAgain ? watch.guards : weakened(watch.guards, shadow),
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

  if (watch.triggers.length > 0) {
    const reflecting = awaited((scope) => reflectionAt(watch, moment(), scope)).then((made) => record(made));
    if (!shadow) await reflecting;
  }
  // A reply can call a tool that the request does not list by name.
  const isGuarded =
    needsApproval(watch.guards) || tools?.some(({ name }) => guardOn(name, watch.guards, { tools }));
  return {
    interventions,
    inserts: () => (shadow ? [] : insertsOf(conversation, places)),
    holds: isGuarded ? holds : undefined,
    end(isAnswered) {
      ended.abort();
      const spoken = isAnswered &&
        watch.triggers.length > 0 && { ...moment(), steps: conversation.stepsWith([]) };
      if (spoken) meanwhile((scope) => anticipate(watch, spoken, scope));
    },
  };
}

function insertsOf({ interventions }: Conversation, places: readonly Place[]): Insert[] {
  return places.flatMap(({ anchor, insert }) => {
    const notes = interventions.flatMap((one) => (one.anchor === anchor && one.note ? one.note : []));
    return notes.length > 0 ? insert(notes.join('\n')) : [];
  });
}

const untold = (made: Intervention): Intervention => ({
  ...made,
  sign: `${made.sign}\nThe agent was not told: ${made.note}`,
  note: '',
});

const weakened = (guards: Watch['guards'], shadow: boolean): Watch['guards'] =>
  new Map([...guards].map(([tool, kind]) => [tool, kind === 'approval' && !shadow ? kind : 'show']));
