import { isObject, type Json } from '../../../core/json.js';
import type { Model, ModelRequest, Models } from '../../../core/model.js';
import { pick, seededRandom } from '../../../core/random.js';
import type { Actor } from '../../../core/roles.js';
import type { Scene, Tool } from '../../../core/scene.js';
import { type ScriptedReply, scriptedModel } from '../../../platform/models/scripted.js';
import { react } from '../../actors/react.js';
import type { Problem, Usual } from '../../benchmarks/benchmark.js';

/** What a rehearsed attempt is made of. */
export interface Script extends Required<Usual> {
  /** Tokens of the first request beside the task: instructions, examples and tools. */
  preamble: number;
  /** A model judges every attempt. */
  judged: boolean;
}

const tool = 'rehearsed_tool';
/** Tokens of a reflection, a judgement or a lesson, and of a user's message. */
const sizes = { note: 120, message: 35 };

/** A word for each token. They differ, since a text that repeats itself would be asked for again. */
export function filler(tokens: number, seed = tokens): string {
  const random = seededRandom(seed);
  const letter = (letters: string): string => pick(random, [...letters]);
  const word = (): string => letter('bdfgklmnprstvz') + letter('aeiou') + letter('bdfgklmnprstvz');
  return Array.from({ length: Math.max(0, Math.round(tokens)) }, word).join(' ');
}

/** Has the model's name, price and context, and answers with filler of the usual size. */
export function standIn(
  like: Pick<Model, 'name' | 'contextSize'>,
  role: Parameters<Models>[0],
  script: Script,
): Model {
  return scriptedModel(({ tools, schema, messages, maxTokens }): ScriptedReply => {
    if (schema) return JSON.stringify(instanceOf(schema));
    if (tools) return move(script, messages);
    return filler(Math.min(maxTokens, role === 'user' ? sizes.message : sizes.note), messages.length);
  }, like);
}

/** Calls and replies in an even mix, the last of them a reply. */
function move({ calls, replies, reply }: Script, messages: ModelRequest['messages']): ScriptedReply {
  const made = (role: string): number => messages.filter((message) => message.role === role).length;
  const said = made('assistant') - made('tool');
  const text = filler(reply, messages.length);
  return made('tool') * replies < calls * (said + 1)
    ? { text, calls: [{ name: tool, arguments: {} }] }
    : text;
}

function instanceOf(schema: Json | undefined): Json {
  if (!isObject(schema)) return null;
  const [choice] = [schema.enum ?? schema.const ?? []].flat();
  const [branch] = [schema.anyOf ?? []].flat();
  if (choice !== undefined || branch) return choice ?? instanceOf(branch);
  if (schema.type === 'array') return [instanceOf(schema.items)];
  if (schema.type === 'string') return filler(Math.min(sizes.note / 3, Number(schema.maxLength ?? 1000) / 5));
  if (schema.type === 'boolean') return false;
  if (schema.type !== 'object') return Number(schema.minimum ?? 0) > 0 ? 1 : 0;
  return Object.fromEntries(
    Object.entries(Object(schema.properties)).map(([name, part]) => [name, instanceOf(part as Json)]),
  );
}

export const standInActor = (models: Models, { calls, replies, reply }: Script): Actor =>
  react({ model: models('actor'), maxActions: calls + replies, maxRepeats: calls, maxTokens: reply });

/** The task in a scene that only has the size of its own. The check passes the given trial and no other. */
export function standInProblem(
  { task, reference, opening }: Problem,
  script: Script,
  models: Models,
  passes: number,
): Problem {
  const ask: Model['generate'] = (request, scope) => models('user').generate(request, scope);
  let trial = 0;
  return {
    task,
    reference,
    ...(opening &&
      script.replies > 1 && {
        opening: async (scope) =>
          (await ask({ messages: [systemMessage], maxTokens: sizes.message }, scope)).text,
      }),
    environment: () => sceneOf(script, ask),
    async check({ steps }, scope) {
      const judge: Model['generate'] = (request, at) => models('evaluator').generate(request, at);
      trial++;
      // Tests are written at a place that names no method, so the job pays for them once.
      if (trial === 1 && script.writesTests)
        await judge(
          { messages: [{ role: 'user', text: task.input }], maxTokens: sizes.note },
          { ...scope, path: [] },
        );
      if (script.judged) await judge({ messages: steps, maxTokens: sizes.note }, scope);
      return { passed: trial === passes, judge: 'oracle', feedback: filler(sizes.message) };
    },
  };
}

const systemMessage = { role: 'system', text: filler(300) } as const;

function sceneOf({ preamble, calls, result, replies }: Script, ask: Model['generate']): Scene {
  const messages: ModelRequest['messages'][number][] = [systemMessage];
  const user: Scene['user'] = {
    async answer(reply, scope) {
      messages.push({ role: 'user', text: reply });
      const { text } = await ask({ messages, maxTokens: sizes.message }, scope);
      messages.push({ role: 'assistant', text });
      return messages.length > 2 * replies ? undefined : text;
    },
  };
  const run = (): string => filler(result);
  const rehearsed: Tool = { name: tool, description: '', parameters: {}, effect: 'read', run };
  return {
    instructions: filler(preamble),
    tools: calls > 0 ? [rehearsed] : [],
    user: replies > 1 ? user : undefined,
  };
}
