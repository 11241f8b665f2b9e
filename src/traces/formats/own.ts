import { z } from 'zod';
import { UnrepeatError } from '../../core/errors.js';
import { moves } from '../../core/intervention.js';
import { isObject, type Json, type JsonObject } from '../../core/json.js';
import type { Trace } from '../../core/trial.js';
import type { ReadTrace, RecordFormat } from '../format.js';

const version = 1;

const json = z.custom<Json>((value) => value !== undefined);
const text = z.string();
const call = { name: text, arguments: json };

const step = z.object({
  index: z.number().int().nonnegative().optional(),
  role: z.enum(['system', 'user', 'assistant', 'tool']),
  text,
  images: text.array().optional(),
  calls: z
    .object({ id: text, ...call })
    .array()
    .optional(),
  result: z.object({ callId: text, name: text, error: z.boolean().optional() }).optional(),
  speaker: text.optional(),
  reasoning: text.optional(),
  at: text.optional(),
  injected: z.boolean().optional(),
  whole: text.optional(),
  declined: z.object({ reason: text.optional() }).optional(),
  interruption: z.boolean().optional(),
});

const shape = z.object({
  source: z.object({
    format: text,
    collection: text.optional(),
    id: text.optional(),
    parent: text.optional(),
    trial: z.number().optional(),
    file: text.optional(),
    folder: text.optional(),
    user: text.optional(),
    retry: z.object({ of: text, reflection: z.object({ text }) }).optional(),
  }),
  trajectory: z.object({
    task: z.object({ id: text.optional(), input: text, listedAs: text.optional() }),
    steps: step.array(),
    output: text,
    ending: z.enum(['finished', 'step-limit', 'stuck', 'cut-off', 'refused', 'crashed']).optional(),
    tools: z
      .object({ name: text, description: text, parameters: z.custom(isObject) })
      .array()
      .optional(),
    usage: z.object({ inputTokens: z.number(), outputTokens: z.number() }).optional(),
    model: text.optional(),
    tags: text.array().optional(),
    interventions: z
      .object({ step: z.number(), cause: text, sign: text, note: text, move: z.enum(moves) })
      .array()
      .optional(),
  }),
  verdict: z
    .object({
      passed: z.boolean().nullable(),
      judge: z.enum(['oracle', 'tool', 'model', 'person']),
      by: text.optional(),
      provisional: z.boolean().optional(),
      hidden: z.boolean().optional(),
      score: z.number().optional(),
      feedback: text.optional(),
      constraints: z.record(text, z.boolean()).optional(),
      unchecked: z.array(text).optional(),
    })
    .optional(),
  reference: z
    .object({
      calls: z.object(call).array().optional(),
      output: text.optional(),
      mentions: text.array().optional(),
    })
    .optional(),
});

/** Our own JSON Lines: one `Trace` a line. The schema only checks; the record is kept as it is. */
export const own: RecordFormat = {
  name: 'unrepeat',
  // Other files have a key of this name too: a package.json's dependencies, or a list of MCP servers.
  matches: (record) =>
    typeof record.unrepeat === 'number' || (isObject(record.source) && isObject(record.trajectory)),

  read(record: JsonObject): ReadTrace[] {
    if (Number(record.unrepeat) > version) {
      throw new UnrepeatError(
        `A newer release of unrepeat exported this run, in format ${record.unrepeat}. Upgrade unrepeat to read it.`,
      );
    }
    const issue = shape.safeParse(record).error?.issues[0];
    if (issue) throw new UnrepeatError(`Fix the field \`${issue.path.join('.')}\`. ${issue.message}.`);
    const { source, trajectory, verdict, reference, hidden } = record as unknown as Trace;
    const steps = trajectory.steps.map((each, index) => ({ ...each, index: each.index ?? index }));
    const scores = { score: verdict?.score, ...verdict?.constraints };
    // An exported trace that came from no file keeps having none.
    const origin = 'unrepeat' in record ? { ...source, file: source.file } : source;
    return [{ source: origin, trajectory: { ...trajectory, steps }, verdict, reference, hidden, scores }];
  },
};

export function ownLine({ source, trajectory, verdict, reference, hidden }: Trace): string {
  return `${JSON.stringify({ unrepeat: version, source, trajectory, verdict, reference, hidden })}\n`;
}
