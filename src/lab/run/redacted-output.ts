import type { Journal } from '../../core/job.js';
import type { Strategy } from '../../core/roles.js';
import { journalKey } from '../../platform/models/journalled.js';
import { holdsSecret, isRedacted } from '../../platform/redaction/redact.js';

const reason = 'The job was resumed, and the journal had redacted a secret in the output.';

/** An output that comes back from the journal without its secret is not what the agent said, and gets no verdict. */
export function doubtingRedactedOutput(journal: Journal): Strategy {
  return (actor) => async (task, context) => {
    const attempt = await actor(task, context);
    const key = journalKey('secret in output', context.path);
    if (holdsSecret(attempt.output)) await journal.write(key, true);
    else if (isRedacted(attempt.output) && (await journal.read(key)))
      return { ...attempt, unrestored: { reason, isPassSound: false } };
    return attempt;
  };
}
