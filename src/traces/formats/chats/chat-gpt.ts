import { UnrepeatError } from '../../../core/errors.js';
import { isObject, type Json, type JsonObject } from '../../../core/json.js';
import { best } from '../../../core/lists.js';
import type { RecordFormat } from '../../format.js';
import { type Field, listOf, nameOf, numberOf, objectOf, objectsOf, textOf } from '../../values.js';
import { isTurn } from './evidence.js';
import { loggedTrace } from './logged-trace.js';

/** A conversation in ChatGPT's data export. It is a tree, of which only the branch last shown is read. */
export const chatGpt: RecordFormat = {
  name: 'chatgpt',
  matches: ({ mapping }) =>
    isObject(mapping) &&
    Object.values(mapping).some((node) => isObject(objectOf(objectOf(node).message).author)),

  read(conversation) {
    const branch = currentBranch(conversation);
    const slugs = branch.map(({ metadata }) => objectOf(metadata).model_slug).reverse();
    const { finish_details } = objectOf(branch.at(-1)?.metadata);
    const about = {
      ...conversation,
      model: nameOf(...slugs.filter(Boolean).slice(0, 1), conversation.default_model_slug),
    };
    const messages = plainMessages(branch);
    if (!messages.some(isTurn))
      throw new UnrepeatError('This conversation holds no message that can be read.');
    const trace = loggedTrace(about, 'chatgpt', { request: messages });
    const ending = objectOf(finish_details).type === 'max_tokens' ? 'cut-off' : undefined;
    return [{ ...trace, trajectory: { ...trace.trajectory, ending } }];
  },
};

function currentBranch({ mapping, current_node }: JsonObject): JsonObject[] {
  const nodes = new Map(Object.entries(objectOf(mapping)).map(([id, node]) => [id, objectOf(node)]));
  const parents = new Set([...nodes.values()].map(({ parent }) => parent));
  const leaves = [...nodes].filter(([id]) => !parents.has(id)).map(([, node]) => node);
  const newest = best(leaves.reverse(), ({ message }) => numberOf(objectOf(message).create_time) ?? 0);
  const path = new Set<JsonObject>();
  for (let node = nodes.get(textOf(current_node)) ?? newest; node; node = nodes.get(textOf(node.parent))) {
    if (path.has(node))
      throw new UnrepeatError(
        'The messages of this conversation refer to each other in a cycle. Export it again.',
      );
    path.add(node);
  }
  return objectsOf([...path].reverse().map(({ message }) => message ?? null));
}

/** Thoughts, and the notes that are shown among them, become the reasoning of the reply or call that follows. */
function plainMessages(branch: readonly JsonObject[]): Json[] {
  const messages: Json[] = [];
  const thoughts: string[] = [];
  const reasoning = (): string => thoughts.splice(0).join('\n');
  const endThinking = (): void => {
    if (thoughts.length > 0) messages.push({ role: 'assistant', content: '', reasoning: reasoning() });
  };
  for (const message of branch) {
    const content = objectOf(message.content);
    const text = textIn(content);
    const plain = text === undefined ? { type: nameOf(content.content_type) ?? '' } : plainOf(message, text);
    if (content.content_type === 'thoughts' || objectOf(message.metadata).is_thinking_preamble_message) {
      if (text) thoughts.push(text);
    } else if (plain?.role === 'assistant') messages.push({ ...plain, reasoning: reasoning() });
    else if (plain) {
      if (plain.role === 'user') endThinking();
      messages.push(plain);
    }
  }
  endThinking();
  return messages;
}

function plainOf(message: JsonObject, text: string): JsonObject | undefined {
  const { role, name } = objectOf(message.author);
  const kind = textOf(objectOf(message.content).content_type);
  const metadata = objectOf(message.metadata);
  const said = { role: textOf(role), content: text, timestamp: message.create_time };
  const tool = nameOf(message.recipient) ?? 'all';
  if (role === 'assistant' && tool !== 'all')
    return { ...said, content: '', tool_calls: [{ name: tool, arguments: text }] };
  const isError =
    kind === 'system_error' ||
    objectOf(metadata.canvas).is_failure === true ||
    /fail|error|timeout/.test(textOf(objectOf(metadata.aggregate_result).status));
  if (!text && !isError) return undefined;
  if (role === 'tool') return { ...said, name, is_error: isError };
  const isContext =
    kind.endsWith('_editable_context') || (role === 'user' && metadata.is_visually_hidden_from_conversation);
  return isContext ? { ...said, role: 'system' } : said;
}

/** The fields that hold the words of each `content_type`. */
const wordsByKind = new Map(
  Object.entries({
    code: ['text'],
    execution_output: ['text'],
    system_error: ['name', 'text'],
    tether_quote: ['title', 'url', 'text'],
    sonic_webpage: ['title', 'url', 'text'],
    tether_browsing_code: ['text'],
    tether_browsing_display: ['summary', 'result'],
    user_editable_context: ['user_profile', 'user_instructions'],
    model_editable_context: ['model_set_context'],
    // It says only how long the model thought.
    reasoning_recap: [],
  }),
);

/** Undefined for a kind of content that we do not know. */
function textIn(content: JsonObject): string | undefined {
  const lines = (pieces: readonly Field[]): string => pieces.map(textOf).filter(Boolean).join('\n');
  if (content.parts) return lines(listOf(content.parts).map(partText));
  if (content.thoughts) return lines(objectsOf(content.thoughts).map((one) => one.content || one.summary));
  const fields = wordsByKind.get(textOf(content.content_type));
  return fields && lines(fields.map((name) => content[name]));
}

/** The export only points to images and sound. Speech comes with its transcript. */
function partText(part: Json): Field {
  if (!isObject(part)) return part;
  const kind = textOf(part.content_type);
  return part.text ?? (kind.includes('audio') ? '' : `[${kind.replace(/_asset_pointer$/, '') || 'file'}]`);
}
