import { isObject, type Json } from '../../core/json.js';
import type { Message, ToolCall, ToolSchema } from '../../core/message.js';
import type { Model, Reply } from '../../core/model.js';
import { estimateTokens } from '../../platform/models/fit.js';
import { type ModelLike, toModel } from '../../platform/models/to-model.js';

const format = `Work in turns. In each, write one thought and one action, then wait for the observation:
Thought: what to do next, and why
Action: name[input]

Actions:`;

/** Gives tools to a model that has no tool calling, as the Thought, Action and Observation lines of ReAct. */
export function textActions(like: ModelLike): Model {
  const model = toModel(like);
  return {
    name: model.name,
    contextSize: model.contextSize - estimateTokens(format),
    blind: model.blind,
    async generate({ tools = [], ...request }, scope) {
      if (tools.length === 0) return model.generate(request, scope);
      const guide = [format, ...tools.map(describe), 'finish[answer]: Give the final answer, and stop.'].join(
        '\n',
      );
      const system = request.messages.filter(({ role }) => role === 'system').map(({ text }) => text);
      const turns = request.messages
        .filter(({ role }) => role !== 'system')
        .map((turn) => asText(turn, tools));
      const messages: Message[] = [{ role: 'system', text: [...system, guide].join('\n\n') }, ...turns];
      // Left to go on, a model invents the observation.
      const reply = await model.generate({ ...request, messages, stop: ['\nObservation'] }, scope);
      return { ...reply, ...readAction(reply, tools, `call_${messages.length}`) };
    },
  };
}

/** A tool whose only argument is a string takes it bare, as in `search[Ada Lovelace]`. */
function soleArgument(tool: ToolSchema | undefined): string | undefined {
  const [first, second] = Object.entries(Object(tool?.parameters.properties));
  return first && !second && isObject(first[1]) && first[1].type === 'string' ? first[0] : undefined;
}

function describe(tool: ToolSchema): string {
  const input =
    soleArgument(tool) ?? `a JSON object with ${JSON.stringify(tool.parameters.properties ?? {})}`;
  return `${tool.name}[${input}]: ${tool.description}`;
}

function asText({ role, text, calls = [], images }: Message, tools: readonly ToolSchema[]): Message {
  if (role === 'tool') return { role: 'user', text: `Observation: ${text}` };
  if (calls.length === 0) return { role, text, images };
  const actions = calls.map(({ name, arguments: input }) => {
    const sole = soleArgument(tools.find((tool) => tool.name === name));
    const bare = sole && isObject(input) ? input[sole] : input;
    return `Action: ${name}[${typeof bare === 'string' ? bare : JSON.stringify(bare)}]`;
  });
  return { role, text: [...(text ? [`Thought: ${text}`] : []), ...actions].join('\n') };
}

function readAction({ text, finish }: Reply, tools: readonly ToolSchema[], id: string): Partial<Reply> {
  const own = text.split(/\nObservation/)[0] ?? '';
  const action = /^[ \t]*(?:Action[ \d]*:\s*)?([\w.-]+)\[([\s\S]*?)\][ \t.]*$/m.exec(own);
  if (!action) return { text: own.trim(), calls: [] };

  const [, name = '', input = ''] = action;
  // A whole action stands, even if the model then ran on to its limit.
  const whole = { finish: finish === 'length' ? 'stop' : finish } as const;
  if (name.toLowerCase() === 'finish') return { ...whole, text: input.trim(), calls: [] };
  const tool = tools.find((candidate) => candidate.name.toLowerCase() === name.toLowerCase());
  const call: ToolCall = {
    id,
    name: tool?.name ?? name,
    arguments: readInput(input.trim(), soleArgument(tool)),
  };
  return {
    ...whole,
    text: own
      .slice(0, action.index)
      .replace(/^\s*Thought[ \d]*:/, '')
      .trim(),
    calls: [call],
  };
}

function readInput(input: string, sole: string | undefined): Json {
  try {
    const value: Json = JSON.parse(input || '{}');
    if (isObject(value)) return value;
    return sole ? { [sole]: typeof value === 'string' ? value : input } : input;
  } catch {
    return sole ? { [sole]: input } : input;
  }
}
