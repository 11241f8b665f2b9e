import { fingerprint, type JsonObject } from '../core/json.js';
import { type Field, field, nameOf, objectOf, unwrapped } from './values.js';

/** The end user that a request to a model, or a record around one, names. */
export function userIn(record: JsonObject): string | undefined {
  const metadata = objectOf(unwrapped(record.metadata));
  return nameOf(
    field(record, 'userId'),
    field(record, 'safetyIdentifier'),
    record.user,
    withoutSession(field(metadata, 'userId')),
  );
}

/** Claude Code puts the session into `metadata.user_id`, which would make one person count as many. */
function withoutSession(id: Field): Field {
  if (typeof id !== 'string') return id;
  const parts = objectOf(unwrapped(id));
  return nameOf(parts.account_uuid, parts.device_id) ?? id.replace(/_session_[\da-f-]{36}$/, '');
}

/** What `Source.user` holds for an id, which may be an address or a name. Hashing it again changes nothing. */
export function hashedUser(id: string): string {
  return /^user-hash-[\da-f]{16}$/.test(id) ? id : `user-hash-${fingerprint(['user', id], 16)}`;
}
