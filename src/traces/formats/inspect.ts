import { UnrepeatError } from '../../core/errors.js';
import { isObject, type Json, type JsonObject } from '../../core/json.js';
import type { Usage } from '../../core/message.js';
import type { Verdict } from '../../core/trial.js';
import type { ReadTrace, RecordFormat } from '../format.js';
import { toolsOf } from '../messages/calls.js';
import { endingOf } from '../messages/exchange.js';
import { stepsOf } from '../messages/steps.js';
import { eachOf, trajectoryOf } from '../trajectory.js';
import {
  type Field,
  isList,
  listOf,
  nameOf,
  namesOf,
  numberOf,
  objectOf,
  objectsOf,
  outcomeOf,
  textOf,
} from '../values.js';

/** An Inspect log. Each sample and epoch is a trajectory. */
export const inspect: RecordFormat = {
  name: 'inspect',
  matches: (log) => isObject(log.eval) && ('status' in log || 'samples' in log),
  read(log) {
    const samples = objectsOf(log.samples);
    if (samples.length === 0)
      throw new UnrepeatError('The log holds no samples. Run the evaluation without --no-log-samples.');
    return eachOf(samples, 'Sample', (sample) => traceOf(sample, objectOf(log.eval)));
  },
};

function traceOf(sample: JsonObject, run: JsonObject): ReadTrace {
  const id = textOf(sample.id);
  const trial = numberOf(sample.epoch);
  const events = objectsOf(sample.events ?? objectOf(sample.transcript).events);
  const input = isList(sample.input) ? sample.input : [{ role: 'user', content: sample.input }];
  const given = listOf(sample.messages).length > 0 ? sample.messages : input;
  const messages = resolved(given, objectOf(sample.attachments ?? objectOf(sample.transcript).content));
  const scores = Object.fromEntries(
    Object.entries(objectOf(sample.scores ?? { score: sample.score })).flatMap(valuesOf),
  );
  const target = textOf(isList(sample.target) ? sample.target[0] : sample.target);
  return {
    source: {
      format: 'inspect',
      collection: nameOf(run.task),
      id: nameOf(sample.uuid) ?? `${textOf(run.run_id)}/${id}`,
      trial,
    },
    trajectory: trajectoryOf(stepsOf(listOf(messages)), {
      task: { id },
      ending: sampleEnding(sample),
      tools: toolsOf(events.find(({ event }) => event === 'model')?.tools),
      usage: usageIn(objectOf(objectOf(sample.model_usage)[textOf(run.model)])),
      model: nameOf(run.model),
      tags: namesOf(run.tags),
    }),
    verdict: verdictOf(scores),
    reference: target ? { output: target } : undefined,
    scores,
  };
}

/** Long text is stored once, and named wherever it is used. */
function resolved(value: Field, attachments: JsonObject): Json {
  if (isList(value)) return value.map((part) => resolved(part, attachments));
  if (isObject(value))
    return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, resolved(part, attachments)]));
  const name = typeof value === 'string' ? /^(?:attachment|tc):\/\/(\w+)$/.exec(value)?.[1] : undefined;
  const text = name && attachments[name];
  return typeof text === 'string' ? text : (value ?? null);
}

const letters = new Map<Field, number>([
  ['C', 1],
  ['P', 0.5],
  ['I', 0],
  ['N', 0],
]);

/** A rule may name a grade by its letter or by its number. */
function valuesOf([scorer, score]: [string, Field]): [string, JsonObject][] {
  const { value } = objectOf(score);
  const parts: [string, Field][] = isObject(value)
    ? Object.entries(value).map(([name, part]) => [`${scorer}.${name}`, part])
    : [[scorer, value]];
  return parts.flatMap(([name, label]) =>
    label == null ? [] : [[name, { value: letters.get(label) ?? label, label }]],
  );
}

/** The first scorer is the headline one. Partial credit is no pass, and a measure on another scale is no verdict. */
function verdictOf(scores: JsonObject): Verdict | undefined {
  const [by, score] = Object.entries(scores)[0] ?? [];
  const { value } = objectOf(score);
  const passed = value === 0.5 ? false : outcomeOf(value);
  if (by === undefined || passed === undefined) return undefined;
  return { passed, judge: /model_graded|judge/.test(by) ? 'model' : 'oracle', by, score: numberOf(value) };
}

/** Releases differ on whether the input includes cached tokens, but the total always does. */
function usageIn(usage: JsonObject): Usage | undefined {
  const input = numberOf(usage.input_tokens);
  const output = numberOf(usage.output_tokens) ?? 0;
  const total = numberOf(usage.total_tokens) ?? 0;
  const cached = numberOf(usage.input_tokens_cache_read);
  if (input === undefined) return undefined;
  return {
    inputTokens: Math.max(input, total - output),
    outputTokens: output,
    ...(cached ? { cachedTokens: cached } : {}),
  };
}

function sampleEnding(sample: JsonObject): ReturnType<typeof endingOf> {
  if (sample.error) return 'crashed';
  if (sample.limit) return 'step-limit';
  return endingOf(objectOf(sample.output));
}
