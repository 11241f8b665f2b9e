import { advised } from '../../core/advice.js';
import { messageOf, UnrepeatError } from '../../core/errors.js';
import { addUsage, type Message, noUsage } from '../../core/message.js';
import type { Model, ModelRequest, Reply } from '../../core/model.js';
import type { Actor, Attempt, Context } from '../../core/roles.js';
import { type Scope, within } from '../../core/scope.js';
import type { Ending, Step, Task } from '../../core/trial.js';
import { clip, fitMessages, requestTokens } from '../../platform/models/fit.js';
import { type ModelLike, toModel } from '../../platform/models/to-model.js';
import { examplesAsTurns, withTurns } from './example-turns.js';

export interface ActorOptions {
  model: ModelLike;
  /** Follows the scene's own instructions in the system prompt. */
  instructions?: string;
  /** For each reply. */
  maxTokens?: number;
}

/** One attempt's exchange with its model. */
export interface Dialogue {
  readonly steps: readonly Step[];
  add(message: Message): void;
  /** Asks for the next reply, and adds it. */
  next(request?: Pick<ModelRequest, 'tools' | 'stop'>): Promise<Reply>;
  end(output: string, ending: Ending): Attempt;
}

export const endingOf = { stop: 'finished', length: 'cut-off', refusal: 'refused' } as const;

const dialogueActors = new WeakSet<object>();

/** Whether it gets each reply through its context's `oversee`. */
export const isOverseen = (agent: object | undefined): boolean =>
  agent !== undefined && dialogueActors.has(agent);

/** Makes an actor from what it does with a dialogue that already holds the instructions, advice and task. */
export function dialogueActor(
  options: ActorOptions,
  play: (dialogue: Dialogue, context: Context) => Promise<Attempt>,
): Actor {
  const model = toModel(options.model);
  const actor: Actor = async (task, context) => {
    try {
      return await play(openDialogue(model, options, task, context), context);
    } catch (cause) {
      if (cause instanceof UnrepeatError || context.signal.aborted) throw cause;
      throw new UnrepeatError(`The run was cut short by an error outside the agent: ${messageOf(cause)}`, {
        cause,
      });
    }
  };
  dialogueActors.add(actor);
  return actor;
}

function openDialogue(model: Model, options: ActorOptions, task: Task, context: Context): Dialogue {
  const maxTokens = Math.min(options.maxTokens ?? 1024, Math.floor(model.contextSize / 2));
  const messages: Message[] = [];
  const steps: Step[] = [];
  let usage = noUsage;

  function add({ echo, ...message }: Message, recorded = message.text): void {
    const step = { ...message, text: recorded, index: steps.length };
    messages.push(echo === undefined ? message : { ...message, echo });
    steps.push(step);
    context.emit({ type: 'step_taken', task, step });
  }

  function fitted(whole: readonly Message[], room: number): Message[] {
    const kept = fitMessages(whole, room);
    const opening = whole.slice(0, whole.findIndex(({ role }) => role === 'user') + 1);
    if (opening.some((message, at) => message !== kept[at])) {
      const message = `A task or its instructions did not fit the ${model.contextSize} tokens of ${model.name}, so the middle was cut out. Raise --context-size.`;
      context.emit({ type: 'warning', message });
    }
    return kept;
  }

  const system = [context.scene.instructions, options.instructions].filter(Boolean).join('\n\n');
  if (system) add({ role: 'system', text: system });
  const opening = context.scene.user?.opening ?? task.input;
  const adviceTokens = Math.floor(model.contextSize / 3);
  const { turns, advice } = examplesAsTurns(context, adviceTokens);
  add(
    { role: 'user', text: advised(opening, clip(advice, adviceTokens)) },
    advised(opening, clip(context.advice, adviceTokens)),
  );

  return {
    steps,
    add: (message) => add(message),
    async next(extra = {}) {
      const room = model.contextSize - maxTokens - requestTokens({ ...extra, messages: turns });
      const { temperature, oversee, retell = (said) => said } = context;
      const ask = (said: readonly Message[], scope: Scope): Promise<Reply> =>
        model.generate(
          { ...extra, messages: withTurns(fitted(retell(said), room), turns), maxTokens, temperature },
          scope,
        );
      const scope = within(context, `step:${steps.length}`);
      const reply = await (oversee ? oversee(messages, ask, scope) : ask(messages, scope));
      usage = addUsage(usage, reply.usage);
      add({
        role: 'assistant',
        text: reply.text,
        echo: reply.echo,
        ...(reply.calls.length > 0 && { calls: reply.calls }),
      });
      return reply;
    },
    end: (output, ending) => ({ output, ending, steps, usage, model: model.name }),
  };
}
