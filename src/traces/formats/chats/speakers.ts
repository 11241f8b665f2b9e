import { UnrepeatError } from '../../../core/errors.js';
import { isObject, type Json, type JsonObject } from '../../../core/json.js';
import { unique } from '../../../core/lists.js';
import type { Message } from '../../../core/message.js';
import { roleOf } from '../../messages/message.js';
import { textOf } from '../../values.js';
import { bare, type Columns } from './columns.js';

/** What help desks and chat widgets call the two sides. */
const users =
  /^(?:customer|client|visitor|guest|enduser|caller|contact|requester|prompter|you|in(?:bound|coming))$/;
const assistants =
  /^(?:chatbot|llm|(?:ai|virtual|support)(?:agent|assistant|bot)|support|operator|out(?:bound|going))$/;

/** Undefined for a speaker who has only a name. */
export function roleNamed(speaker: string, { user, assistant }: Columns): Message['role'] | undefined {
  if (user !== undefined && bare(speaker) === bare(user)) return 'user';
  if (assistant !== undefined && bare(speaker) === bare(assistant)) return 'assistant';
  const role = roleOf({ role: speaker });
  if (role) return role;
  if (users.test(bare(speaker))) return 'user';
  return assistants.test(bare(speaker)) ? 'assistant' : undefined;
}

/** A speaker with only a name is another agent, unless the agent is known and has nobody else to answer. */
export function withRoles(given: readonly Json[], mapped: Columns): readonly Json[] {
  const messages = withSystemAsAgent(given);
  const isMapped = (mapped.user ?? mapped.assistant) !== undefined;
  if (!isMapped && messages.every((each) => !hasRole(each) || roleOf(each))) return messages;
  const speakers = unique(messages.flatMap((each) => (hasRole(each) ? each.role : [])));
  const roles = new Map(speakers.map((speaker) => [speaker, roleNamed(speaker, mapped)]));
  const known = [...roles.values()];
  const stranger = speakers.find((speaker) => !roles.get(speaker));
  if (stranger && known.includes('assistant') && !known.includes('user')) roles.set(stranger, 'user');
  const renamed = new Set(speakers.filter((role) => roles.get(role) !== roleOf({ role })));
  if (renamed.size === 0) return messages;
  return messages.map((each) => {
    if (!hasRole(each) || !renamed.has(each.role)) return each;
    const name = each.name ?? (roleNamed(each.role, {}) ? undefined : each.role);
    return { ...each, role: roles.get(each.role), name };
  });
}

/** Dialogue systems call their agent the system: it is a `speaker`, and nobody else answers the user. */
function withSystemAsAgent(messages: readonly Json[]): readonly Json[] {
  const isSystem = (each: Json): each is JsonObject =>
    hasRole(each) && 'speaker' in each && roleOf(each) === 'system';
  if (
    !messages.some(isSystem) ||
    !messages.every((each) => isSystem(each) || (hasRole(each) && roleNamed(each.role, {}) === 'user'))
  )
    return messages;
  return messages.map((each) => (isSystem(each) ? { ...each, role: 'assistant' } : each));
}

const hasRole = (value: Json): value is JsonObject & { role: string } =>
  isObject(value) && typeof value.role === 'string';

/** For a list in which nobody is known to be the user or the agent. */
export function noSpeakerKnown(messages: readonly Json[]): UnrepeatError {
  const names = unique(messages.filter(hasRole).map(({ role }) => textOf(role).slice(0, 40))).filter(
    (role) => !roleOf({ role }),
  );
  if (names.length === 0)
    return new UnrepeatError(
      'These records hold no messages of a user or an agent, so they are not a conversation.',
    );
  return new UnrepeatError(
    `None of the speakers (${names.slice(0, 5).join(', ')}) is known to be the user or the agent. If this is a chat, name one with --columns user=SPEAKER or --columns assistant=SPEAKER.`,
  );
}
