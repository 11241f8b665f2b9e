import { numbered } from '../../../../src/core/trial.js';

type Made = [name: string, args: unknown, result?: string];

/** A run of its own task, with one step for each call. */
export function runOf(request: string, passed: boolean | undefined, made: Made[], more: object = {}) {
  const { at, tools, reply = 'Done.' } = more as { at?: string; tools?: []; reply?: string };
  const calls = made.flatMap(([name, args, text = 'ok'], place) => [
    { role: 'assistant', text: '', calls: [{ id: `${place}`, name, arguments: args }] },
    { role: 'tool', text, result: { callId: `${place}`, name } },
  ]);
  const messages = [{ role: 'user', text: request }, ...calls, { role: 'assistant', text: reply }];
  const steps = numbered(messages as never).map((step) => ({ ...step, at }));
  return {
    source: { format: 'test' },
    trajectory: { task: { input: request }, steps, output: reply, tools },
    verdict: passed === undefined ? undefined : { passed, judge: 'oracle' as const },
  };
}

export const refund = (amount: number, id = 'A', result?: string): Made => ['refund', { id, amount }, result];

export const overLimit = { tool: 'refund', stopWhen: 'args.amount > 200' };
