import { messageOf } from '../../core/errors.js';
import { redact } from '../../platform/redaction/redact.js';

const consequences = {
  store: 'Requests continue, possibly without lessons. Writes that fail are retried until this process ends.',
  embedder: 'Until the embedder is available again, lessons are matched by keywords only.',
  reflector: 'Until the reflector is available again, conversations continue without reflections.',
  reflection: 'The conversation continued without this reflection.',
  listener: 'Your onIntervention callback threw this error, and the conversation continued.',
  thinking:
    'The request was sent again without the thinking blocks. This happens when a lesson is no longer served, or when your code edits the history.',
  request: 'The request was forwarded unchanged, and was not recorded.',
};

type Part = keyof typeof consequences;

/** Warns once for each part, until that part has recovered. */
export interface Warnings {
  warn(message: string): void;
  of(part: Part): (error: unknown) => void;
  recovered(part: Part): void;
  /** Of a request that is passed on as it is, once for each cause. */
  unread(path: string, cause: string): void;
}

export function warningsOf(
  onWarning = (message: string): void => process.emitWarning(message, 'UnrepeatWarning'),
): Warnings {
  const told = new Set<Part>();
  const causes = new Set<string>();
  const warn = (message: string): void => {
    try {
      onWarning(redact(message));
    } catch {
      // There is nobody left to tell.
    }
  };
  return {
    warn,
    of: (part) => (error) => {
      const cause = `${part === 'request' ? 'A request could not be read: ' : ''}${messageOf(error)}`;
      if (!told.has(part)) warn(`${cause.replace(/\.?$/, '.')} ${consequences[part]}`);
      told.add(part);
    },
    unread(path, cause) {
      // The rest of a path may hold a key or a name.
      const route = /[/:][\w-]{0,40}$/.exec(path)?.[0] ?? '';
      if (!causes.has(cause))
        warn(
          `A request to …${route} could not be read, so it was forwarded with no lessons, record, guards or checks. ${cause}.`,
        );
      causes.add(cause);
    },
    recovered: (part) => {
      told.delete(part);
    },
  };
}
