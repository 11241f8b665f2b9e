import { z } from 'zod';
import { toAttempt } from '../../../core/agent.js';
import { Outage } from '../../../core/errors.js';
import type { Json } from '../../../core/json.js';
import type { Actor, Attempt, Context } from '../../../core/roles.js';
import type { Task } from '../../../core/trial.js';
import { seedOf } from '../../../platform/models/seeded.js';
import { parseJson } from '../../../platform/parsing/json-text.js';

export const longestReply = 16 * 2 ** 20;

/** Sends one request, and gives the reply's text, or what is known of the agent's own crash. */
export type Exchange = (request: string, context: Context) => Promise<{ reply: string } | { crash: string }>;

/** Most languages write a missing value as null. */
const maybe = <T>(type: z.ZodType<T>) => type.nullish().transform((value) => value ?? undefined);
const text = z.string();
const count = z.number().int().nonnegative();

const step = z.object({
  role: z.enum(['system', 'user', 'assistant', 'tool']),
  text: text.nullable().transform((value) => value ?? ''),
  calls: maybe(
    z.object({ id: text, name: text, arguments: z.custom<Json>((value) => value !== undefined) }).array(),
  ),
  result: maybe(z.object({ callId: text, name: text, error: maybe(z.boolean()) })),
});

const shape = z.object({
  output: text,
  steps: maybe(step.array()),
  usage: maybe(z.object({ inputTokens: count, outputTokens: count })),
  model: maybe(text),
  state: z.unknown().optional(),
});

/** An agent that is another program. docs/experiments.md gives the request and the reply. */
export function outsideActor(exchange: Exchange, seed: number): Actor {
  return async (task, context) => {
    const { advice, scene, temperature = null, path, emit } = context;
    if (scene.tools.length > 0) {
      const message =
        'These tasks come with tools, which an agent in another process cannot call. Write it as a module.';
      emit({ type: 'warning', message });
    }
    const request = {
      task,
      advice,
      instructions: scene.instructions ?? '',
      temperature,
      seed: seedOf(path, seed),
    };
    const result = await exchange(`${asciiJson(request)}\n`, context);
    if ('reply' in result) return attemptOf(task, result.reply);
    emit({ type: 'warning', message: result.crash });
    return toAttempt(task, { output: result.crash, ending: 'crashed' });
  };
}

/** It reads the same whatever encoding the other program assumes. */
function asciiJson(value: unknown): string {
  return JSON.stringify(value).replace(
    /[\u007f-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** A reply that breaks the protocol says nothing about the agent's ability, so it is no failed attempt. */
function attemptOf(task: Task, reply: string): Attempt {
  const whole = reply.trim();
  // A program may log before it answers.
  const value = parseJson(whole) ?? parseJson(whole.slice(whole.lastIndexOf('\n') + 1));
  const { data, error } = shape.safeParse(value);
  if (data) return toAttempt(task, { ...data, steps: data.steps?.length ? data.steps : undefined });
  const [issue] = error.issues;
  const fault = issue?.path.length
    ? `Fix the field \`${issue.path.join('.')}\`. ${issue.message}.`
    : `It ended ${JSON.stringify(whole.slice(-200))}.`;
  throw new Outage('rejected', `The agent must reply with a JSON object such as {"output": "…"}. ${fault}`);
}
