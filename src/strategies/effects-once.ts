import { canonical } from '../core/json.js';
import { callText, type ToolCall } from '../core/message.js';
import { type Strategy, withAdvice } from '../core/roles.js';
import { type Tool, withTools } from '../core/scene.js';

type Call = Pick<ToolCall, 'name' | 'arguments'>;

/** Whether a retry may make a call, given the calls of that tool that took effect in earlier trials. */
export type RepeatEffects = boolean | ((call: Call, earlier: readonly Call[]) => boolean | Promise<boolean>);

interface Done extends Call {
  result: unknown;
}

/**
 * Keeps one task's retries from doing again what outlasts a trial. The same call gets its earlier result,
 * and another call of that tool is rejected, since a second refund for another sum is still a second refund.
 * `isReset` says that each trial has a fresh scene, which undoes every `write`.
 */
export function effectsOnce(isReset: boolean, repeat: RepeatEffects = false): Strategy {
  const done: Done[] = [];
  const lasts = ({ effect }: Tool): boolean => effect !== 'read' && !(effect === 'write' && isReset);

  function once(tool: Tool, before: readonly Done[]): Tool {
    const { name, description, parameters, effect } = tool;
    const earlier = before.filter((call) => call.name === name);
    const calls = earlier.map((call) => ({ name, arguments: call.arguments }));
    const run: Tool['run'] = async (input, scope) => {
      const call = { name, arguments: structuredClone(input) };
      if (earlier.length > 0 && !(typeof repeat === 'function' && (await repeat(call, calls)))) {
        const same = earlier.find((other) => canonical(other.arguments) === canonical(input));
        if (same) return same.result;
        throw new Error(
          `An earlier attempt made ${calls.map(callText).join(' and ')}, which stands. ${name} is not run again.`,
        );
      }
      const result = await tool.run(input, scope);
      done.push({ ...call, result });
      return result;
    };
    return { name, description, parameters, effect, run };
  }

  return (actor) => (task, context) => {
    const { scene } = context;
    if (repeat === true || !scene.tools.some(lasts)) return actor(task, context);
    const tools = scene.tools.map((tool) => (lasts(tool) ? once(tool, done) : tool));
    const told =
      done.length > 0 ? `Done in an earlier attempt, and not undone: ${done.map(callText).join(', ')}` : '';
    return actor(task, { ...withAdvice(context, told), scene: withTools(scene, tools) });
  };
}
