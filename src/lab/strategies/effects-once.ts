import { isAgentsFault } from '../../core/blame.js';
import { canonical } from '../../core/json.js';
import { callText, type ToolCall } from '../../core/message.js';
import { type Strategy, withAdvice } from '../../core/roles.js';
import { type LastingCall, type Tool, withTools } from '../../core/scene.js';
import { snapshotOf } from '../../core/snapshot.js';
import { graver } from '../../core/unrestored.js';
import { ResetScene } from './reset-scene.js';

type Call = Pick<ToolCall, 'name' | 'arguments'>;

/** Whether a retry may make a call, given the calls of that tool that took effect in earlier trials. */
export type RepeatEffects = boolean | ((call: Call, earlier: readonly Call[]) => boolean | Promise<boolean>);

/** So that a loop inside another does not count a call twice. */
const originals = new WeakMap<Tool, Tool>();

/**
 * Keeps one task's retries from doing again what outlasts a trial. The same call gets its earlier result,
 * and another call of that tool is rejected, since a second refund for another sum is still a second refund.
 * `isReset` says that each trial has a fresh scene, which undoes every `write`.
 */
export function effectsOnce(isReset: boolean, repeat: RepeatEffects = false): Strategy {
  const own = new Set<LastingCall>();
  const lasts = ({ effect }: Tool): boolean => effect !== 'read' && !(effect === 'write' && isReset);

  return (actor) => async (task, given) => {
    if (repeat === true) return actor(task, given);
    const { scene, lasting = own } = given;
    for (const call of lasting) if (isReset && call.effect === 'write') lasting.delete(call);
    if (!scene.tools.some(lasts)) return actor(task, { ...given, lasting });

    const reset = new ResetScene(scene, (await snapshotOf(scene)).leaves, lasting);
    const tools = scene.tools.map((tool) =>
      lasts(tool) ? once(originals.get(tool) ?? tool, lasting, repeat, reset) : watched(tool, reset),
    );
    const told =
      lasting.size > 0
        ? `Done in an earlier attempt, and not undone: ${[...lasting].map(callText).join(', ')}`
        : '';
    const context = given.advice.includes(told) ? given : withAdvice(given, told);
    const guarded = { ...withTools(scene, tools), unrestored: () => reset.unrestored() };
    const attempt = await actor(task, { ...context, lasting, scene: guarded });
    return { ...attempt, unrestored: graver(attempt.unrestored, reset.unrestored()) };
  };
}

function watched(tool: Tool, reset: ResetScene): Tool {
  const { name, description, parameters, effect } = tool;
  return {
    name,
    description,
    parameters,
    effect,
    run: reset.watched((input, scope) => tool.run(input, scope)),
  };
}

function once(tool: Tool, lasting: Set<LastingCall>, repeat: RepeatEffects, reset: ResetScene): Tool {
  const { name, description, parameters, effect } = tool;
  const before = [...lasting].filter((call) => call.name === name);

  const run: Tool['run'] = async (input, scope) => {
    const call = { name, arguments: structuredClone(input) };
    const earlier = before.filter((one) => lasting.has(one));
    const calls = earlier.map((one) => ({ name, arguments: one.arguments }));
    if (earlier.length > 0 && !(typeof repeat === 'function' && (await repeat(call, calls)))) {
      const same = earlier.find((other) => canonical(other.arguments) === canonical(input));
      if (same) {
        reset.noteSkipped(same);
        return same.result;
      }
      throw new Error(
        `An earlier attempt made ${calls.map(callText).join(' and ')}, which stands. ${name} is not run again.`,
      );
    }
    // It counts from its start, since an agent may give up waiting while it still runs.
    const result = reset
      .watch(() => watched(tool, reset).run(input, scope))
      .then(({ value, changes }) => {
        made.changes = changes;
        return value;
      });
    const made: LastingCall = { ...call, effect, result };
    lasting.add(made);
    // A call that timed out or lost its connection may have taken effect, so only a rejected one is forgotten.
    made.result.catch((error: unknown) => {
      if (isAgentsFault(error)) lasting.delete(made);
    });
    return made.result;
  };
  const wrapped = { name, description, parameters, effect, run };
  originals.set(wrapped, tool);
  return wrapped;
}
