import type { Trace } from '../src/core/trial.js';

interface Shape {
  tool?(at: number): string;
  /** The tool of the right call, where that is another. */
  rightTool?(at: number): string;
  /** Whether the call at this place has a wrong amount. */
  isWrong?(at: number): boolean;
  result?(at: number): string;
  /** The right calls are those of passed trials, and there is no reference. */
  passes?: number;
  failures?: number;
}

const lettersOf = (at: number): string =>
  [...String(at)].map((digit) => 'bcdfghjklm'[Number(digit)]).join('');

/** Ways in which a run can be long. */
export const shapes: Record<string, Shape> = {
  'one tool': { isWrong: (at) => at % 50 === 0 },
  'every call wrong, in three trials': { isWrong: () => true, failures: 3 },
  'a tool for each call': { tool: (at) => `update_${lettersOf(at)}`, isWrong: (at) => at === 7 },
  'writes that nobody asked for': {
    tool: (at) => (at % 2 ? 'update_order' : 'delete_user'),
    rightTool: () => 'update_order',
  },
  'many errors': {
    result: (at) => (at % 2 ? 'Done.' : `Error: amount ${at} is too high`),
    isWrong: () => true,
  },
  'a new error for each call': { result: (at) => `Error: ${lettersOf(at)} is not allowed` },
  'many outages': { result: () => 'Error: the service timed out' },
  'passed trials': { passes: 2, isWrong: (at) => at % 50 === 0 },
  'long texts': {
    result: (at) => `Order ${at} is on its way to depot 4711. `.repeat(50),
    isWrong: (at) => at === 7,
  },
};

/** The trials of one task, each with this many steps, of which half are calls. */
export function longRuns(shape: Shape, steps: number): Trace[] {
  const { tool = () => 'update_order', rightTool = tool, isWrong, result, passes = 0, failures = 1 } = shape;
  const places = Array.from({ length: Math.floor((steps - 2) / 2) }, (_, at) => at);
  const callAt = (at: number, isRight: boolean) => ({
    name: isRight ? rightTool(at) : tool(at),
    arguments: {
      order_id: `W${100_000 + at}`,
      amount: String((!isRight && isWrong?.(at) ? 700_000 : 200_000) + at),
    },
  });
  return Array.from({ length: passes + failures }, (_, trial): Trace => {
    const passed = trial < passes;
    const turns = places.flatMap((at) => {
      const call = { id: `call-${at}`, ...callAt(at, passed) };
      return [
        { role: 'assistant', text: 'On to the next.', calls: [call] },
        { role: 'tool', text: result?.(at) ?? 'Done.', result: { callId: call.id, name: call.name } },
      ] as const;
    });
    const input = 'Update every order.';
    const messages = [{ role: 'user', text: input }, ...turns, { role: 'assistant', text: 'Done.' }] as const;
    return {
      source: { format: 'unrepeat', collection: 'long', trial },
      trajectory: {
        task: { id: 'orders', input },
        steps: messages.map((one, index) => ({ ...one, index })),
        output: 'Done.',
      },
      verdict: { passed, judge: 'oracle' },
      reference: passes > 0 ? undefined : { calls: places.map((at) => callAt(at, true)) },
    };
  });
}
