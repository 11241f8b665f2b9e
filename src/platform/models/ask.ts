import type { ZodType } from 'zod';
import { UnusableReply } from '../../core/errors.js';
import type { JsonObject } from '../../core/json.js';
import type { Model, ModelRequest, Reply } from '../../core/model.js';
import { type Scope, within } from '../../core/scope.js';
import { withEnumCase } from './enum-case.js';
import { requestTokens, withNote } from './fit.js';
import { withoutReasoning } from './reasoning.js';
import { isRepetitive } from './repetition.js';

export interface Problem {
  kind: UnusableReply['kind'];
  /** Read by the model on the retry, and by the user if that fails too. */
  problem: string;
}
export type Answer<T> = { value: T } | Problem;

const cutOff: Problem = { kind: 'cut-off', problem: 'It was cut off before its end. Be briefer.' };
const allThought: Problem = {
  kind: 'cut-off',
  problem: 'All its room was spent on thinking, with none left to answer. Think less.',
};
const refusal: Problem = { kind: 'refusal', problem: 'It was a refusal.' };
const moreRoom =
  'All its room was spent on thinking. Give it a larger context or a higher cap, or use another model.';
const looping: Problem = { kind: 'repetitive', problem: 'It repeated itself. Say each thing once.' };
const declines =
  /^(?:(?:I['’]m |I am )?sorry|I apologi[sz]e)?[,. ]*(?:but )?I(?: can['’]t| cannot| won['’]t|(?:['’]m| am) (?:unable|not able) to) (?:help|assist|comply|fulfill?)(?: you)?(?: with)? (?:that|this)\b.{0,200}$/is;

/**
 * Asks for prose that will be kept. `check` names what is wrong with a text, or returns nothing.
 * Throws `UnusableReply` when a changed second try fails too. Outages pass through.
 */
export function askText(
  model: Model,
  request: ModelRequest,
  scope: Scope,
  check?: (text: string) => string | undefined,
): Promise<string> {
  const parse = (text: string): Answer<string> => {
    const problem = check?.(text);
    return problem ? { kind: 'malformed', problem } : { value: text };
  };
  return askTwice(model, request, scope, async (sent, place) =>
    read(await model.generate(sent, place), sent, parse),
  );
}

/** As `askText`, for a value that follows a schema. JSON is repaired, unless it stops midway. */
export async function askFor<T>(
  model: Model,
  schema: ZodType<T>,
  request: Omit<ModelRequest, 'schema'>,
  scope: Scope,
): Promise<T> {
  const described = { ...request, schema: await jsonSchemaOf(schema) };
  return askTwice(model, described, scope, (sent, place) => askOnce(model, schema, sent, place));
}

/** One try of `askFor`: the value, or what is wrong with the reply. An enum value may come in any letter case. */
export async function askOnce<T>(
  model: Model,
  schema: ZodType<T>,
  request: Omit<ModelRequest, 'schema'>,
  scope: Scope,
): Promise<Answer<T>> {
  const [described, { jsonIn }] = await Promise.all([jsonSchemaOf(schema), import('./loose-json.js')]);
  const reply = await model.generate({ ...request, schema: described }, scope);
  return read<T>(reply, request, (text) => {
    const { values, unfinished } = jsonIn(text);
    const results = values.map((value) => schema.safeParse(withEnumCase(value, described)));
    const valid = results.find((result) => result.success);
    if (unfinished) return cutOff;
    if (valid) return { value: valid.data };
    const issues = results[0]?.error?.issues.slice(0, 3);
    const wrong = issues?.map(({ path, message }) => `${path.join('.') || 'the value'}: ${message}`);
    return { kind: 'malformed', problem: wrong ? `In its JSON, ${wrong.join('; ')}.` : 'It held no JSON.' };
  });
}

async function jsonSchemaOf(schema: ZodType): Promise<JsonObject> {
  const { toJSONSchema } = await import('zod');
  const { $schema: _dialect, ...described } = toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  return described as JsonObject;
}

/** Gives nothing where the replies are unusable, and reports the item as dropped. */
export async function orDropped<T>(
  item: string,
  scope: Scope,
  ask: () => Promise<T>,
): Promise<T | undefined> {
  try {
    return await ask();
  } catch (error) {
    if (!(error instanceof UnusableReply)) throw error;
    scope.emit({ type: 'item_dropped', item: item.trim(), reason: error.message });
    return undefined;
  }
}

async function askTwice<T>(
  model: Model,
  request: ModelRequest,
  scope: Scope,
  ask: (request: ModelRequest, scope: Scope) => Promise<Answer<T>>,
): Promise<T> {
  const first = await ask(request, scope);
  if ('value' in first) return first.value;
  const retry = secondTry(request, first, model.contextSize);
  const second = await ask(retry, within(scope, 'again'));
  if ('value' in second) return second.value;
  const problem = second === allThought ? moreRoom : second.problem;
  throw new UnusableReply(second.kind, `${model.name} twice gave an unusable reply. ${problem}`);
}

function read<T>(reply: Reply, request: ModelRequest, parse: (text: string) => Answer<T>): Answer<T> {
  const text = withoutReasoning(reply.text).trim();
  if (reply.finish === 'refusal' || declines.test(text)) return refusal;
  if (!text && (reply.finish === 'length' || reply.text.trim())) return allThought;
  if (reply.finish === 'length') return isRepetitive(text) ? looping : cutOff;
  if (!text) return { kind: 'malformed', problem: 'It was empty.' };
  const reading = parse(text);
  if (isRepetitive('value' in reading ? reading.value : text)) return looping;
  // Hosted models get room to think beyond `maxTokens`, and some servers ignore the limit.
  if (text.length > Math.max(2000, request.maxTokens * 16)) {
    return { kind: 'malformed', problem: `It was far too long, at ${text.length} characters. Be briefer.` };
  }
  return reading;
}

/** The request, changed for what was wrong. The bad reply is not shown again, since small models copy it. */
function secondTry(request: ModelRequest, { kind, problem }: Problem, contextSize: number): ModelRequest {
  const noted = (note: string): ModelRequest => ({ ...request, messages: withNote(request.messages, note) });
  const room = (retry: ModelRequest): number => contextSize - requestTokens(retry);
  const note = `An earlier reply to this could not be used. ${problem}`;
  // A server may have dropped the schema without a word.
  const spelledOut =
    request.schema && kind === 'malformed'
      ? noted(`${note}\nReply with only JSON that follows this schema: ${JSON.stringify(request.schema)}`)
      : undefined;
  const retry = spelledOut && room(spelledOut) >= request.maxTokens ? spelledOut : noted(note);
  if (kind === 'repetitive') return { ...retry, temperature: Math.max(request.temperature ?? 0, 0.7) };
  if (kind !== 'cut-off') return retry;
  return { ...retry, maxTokens: Math.max(request.maxTokens, Math.min(request.maxTokens * 2, room(retry))) };
}
