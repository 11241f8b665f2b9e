import { UsageError } from '../../core/errors.js';
import type { ToolCall, Usage } from '../../core/message.js';
import type { Model, ModelRequest, Reply } from '../../core/model.js';
import { estimateTokens, requestTokens } from './fit.js';

/** A string is the reply's text, and an error is thrown. Usage that is left out is estimated. */
export type ScriptedReply =
  | string
  | Error
  | {
      text?: string;
      calls?: readonly Pick<ToolCall, 'name' | 'arguments'>[];
      finish?: Reply['finish'];
      usage?: Usage;
    };

type Script = readonly ScriptedReply[] | ((request: ModelRequest) => ScriptedReply | Promise<ScriptedReply>);

/** A model for tests. It gives the script's replies in order, and keeps every request. */
export function scriptedModel(
  script: Script,
  { name = 'scripted', contextSize = 128_000 }: { name?: string; contextSize?: number } = {},
): Model & { requests: ModelRequest[] } {
  const requests: ModelRequest[] = [];
  return {
    name,
    contextSize,
    requests,
    async generate(request, { signal }) {
      signal.throwIfAborted();
      requests.push({ ...request, messages: [...request.messages] });
      const number = requests.length;
      const scripted = typeof script === 'function' ? await script(request) : script[number - 1];
      if (scripted === undefined) {
        const last = JSON.stringify(request.messages.at(-1)?.text.slice(-200) ?? '');
        throw new UsageError(`The script has no reply for request ${number}, which ends ${last}. Add one.`);
      }
      if (scripted instanceof Error) throw scripted;
      return toReply(typeof scripted === 'string' ? { text: scripted } : scripted, request);
    },
  };
}

function toReply(scripted: Exclude<ScriptedReply, string | Error>, request: ModelRequest): Reply {
  const { text = '', calls = [], finish = 'stop' } = scripted;
  return {
    text,
    // Ids come from the place in the conversation, so the order in which requests arrive plays no part.
    calls: calls.map((call, place) => ({ id: `call_${request.messages.length}_${place}`, ...call })),
    finish,
    usage: scripted.usage ?? {
      inputTokens: requestTokens(request),
      outputTokens: estimateTokens(text + (calls.length > 0 ? JSON.stringify(calls) : '')),
    },
  };
}
