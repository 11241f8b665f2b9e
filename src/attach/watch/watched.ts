import { type Agent, toActor } from '../../core/agent.js';
import { BudgetExceeded, messageOf, UsageError } from '../../core/errors.js';
import type { Intervention } from '../../core/intervention.js';
import type { Lesson } from '../../core/lesson.js';
import type { Message } from '../../core/message.js';
import type { Actor, Context, Overseer } from '../../core/roles.js';
import { type Scene, withTools } from '../../core/scene.js';
import type { Scope } from '../../core/scope.js';
import { numbered, type Task } from '../../core/trial.js';
import { type Guarding, guardOn, guardsOn, needsApproval, unmatchedGuards } from './guards.js';
import type { Moment } from './moment.js';
import { checkWatchNames, type Watch, type WatchOptions, watchOf } from './options.js';
import { askUntilPassed, shownExposure, withNotes } from './overseeing.js';
import { anticipate, reflectionAt } from './reflect.js';

export interface WatchedOptions extends WatchOptions {
  /** What a guard shows before a tool runs. */
  lessonsOn?(tool: string): readonly Lesson[] | Promise<readonly Lesson[]>;
}

const unwatched =
  'This agent makes its own model calls, so reflections and guards had no effect on it. Attach it with an adapter or the proxy.';

/** One of our actors, with reflection and guards inside each attempt. */
export function watched(agent: Agent, options: WatchedOptions): Actor {
  checkWatchNames(options, ['lessonsOn']);
  const actor = toActor(agent);
  const watch = watchOf(options);
  const checkGuards = unmatchedGuards(watch);
  const lessonsOn: Guarding['lessonsOn'] = async (tool) => {
    const lessons = (await options.lessonsOn?.(tool)) ?? [];
    return { lessons, exposures: lessons.map(shownExposure) };
  };

  return async (task, context) => {
    const interventions: Intervention[] = [];
    const anticipating: Promise<unknown>[] = [];
    const guarding = { ...watch, lessonsOn, conversation: task.id, signal: context.signal };
    const own = overseer({ task, context, watch, guarding, interventions, anticipating });
    let isWatched = false;
    const oversee: Overseer = (...given) => {
      isWatched = true;
      return own(...given);
    };
    checkGuards(context.scene.tools, (message) => context.emit({ type: 'warning', message }));
    const failsClosed = needsApproval(watch.guards);
    const scene = failsClosed ? lockedScene(context.scene, watch, () => isWatched) : context.scene;
    // The last prediction is paid for too, so the attempt waits for it.
    const attempt = await actor(task, { ...context, scene, oversee }).finally(() =>
      Promise.allSettled(anticipating),
    );
    if (!isWatched && failsClosed) throw new UsageError(unwatched);
    if (!isWatched) context.emit({ type: 'warning', message: unwatched });
    return {
      ...attempt,
      interventions: [...interventions, ...(attempt.interventions ?? [])].sort((a, b) => a.step - b.step),
    };
  };
}

/** An agent that is out of our reach cannot run a tool that needs approval. */
function lockedScene(scene: Scene, watch: Watch, isWatched: () => boolean): Scene {
  const tools = scene.tools.map((tool) => {
    if (guardOn(tool.name, watch, scene) !== 'approval') return tool;
    const { name, description, parameters, effect } = tool;
    const run: typeof tool.run = (input, scope) => {
      if (!isWatched()) throw new UsageError(unwatched);
      return tool.run(input, scope);
    };
    return { name, description, parameters, effect, run };
  });
  return withTools(scene, tools);
}

interface WatchState {
  task: Task;
  context: Context;
  watch: Watch;
  guarding: Guarding;
  interventions: Intervention[];
  anticipating: Promise<unknown>[];
}

function overseer({ task, context, watch, guarding, interventions, anticipating }: WatchState): Overseer {
  const momentOf = (messages: readonly Message[]): Moment => ({
    steps: numbered(messages),
    tools: context.scene.tools,
    interventions,
  });
  function record(made: readonly Intervention[]): boolean {
    interventions.push(...made);
    for (const intervention of made) context.emit({ type: 'intervened', task, intervention });
    return made.some(({ note }) => note);
  }
  function drop(error: unknown, { signal }: Scope): undefined {
    if (signal.aborted || error instanceof BudgetExceeded) throw error;
    context.emit({
      type: 'item_dropped',
      item: `a reflection in task ${task.id ?? ''}`.trim(),
      reason: messageOf(error),
    });
  }

  return async (messages, ask, scope) => {
    const reflection = await reflectionAt(watch, momentOf(messages), scope).catch((error) =>
      drop(error, scope),
    );
    record(reflection ? [reflection] : []);
    const reply = await askUntilPassed(
      (own) => ask(withNotes(messages, interventions), own),
      async ({ calls }) => record(await guardsOn(calls, momentOf(messages), guarding)),
      scope,
      'look',
    );
    if (context.scene.user && reply.calls.length === 0) {
      const spoken = momentOf([...messages, { role: 'assistant', text: reply.text }]);
      anticipating.push(anticipate(watch, spoken, scope).catch(() => {})); // The trigger meets the error again.
    }
    return reply;
  };
}
