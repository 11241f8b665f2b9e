import { UsageError } from '../../core/errors.js';
import { fingerprint, type Json } from '../../core/json.js';
import { mapStrings } from '../../core/map-strings.js';
import type { Trace } from '../../core/trial.js';

export const personalKinds = ['emails', 'phones'] as const;
export type Personal = (typeof personalKinds)[number];

/** A misspelt kind would redact nothing. */
export function checkKinds(redact: unknown = []): void {
  if (!Array.isArray(redact) || !redact.every((kind) => personalKinds.includes(kind)))
    throw new UsageError(
      `redact must be a list such as ['emails', 'phones'], not ${JSON.stringify(redact)}.`,
    );
}

/** A run of bare digits may be any id, so a number needs a plus sign or the usual grouping, or a name that says so. */
const shapes: Record<Personal, RegExp> = {
  emails:
    /(?<=^|[^\p{L}\d._%+\\-]|\\[nrt]|\\(?![nrt]))[\p{L}\d._%+-]{1,64}@(?:[\p{L}\d-]{1,63}\.){1,8}\p{L}{2,24}/gu,
  phones:
    /(?<![\w+.-])(?:\+\d{1,3}(?:[ .-]?\(\d{1,4}\))?(?:[ .-]?\d){7,12}|(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}|0\d{2,4} \d{3,4} ?\d{3,4}|(?<=(?:phone|mobile|tel)\w{0,8}\W{1,5})\d{7,15})(?![\w-]|\.\d)/gi,
};

/** Each different address or number gets its own stand-in, so that using the wrong one still shows. */
export function withoutPersonal(trace: Trace, kinds: readonly Personal[]): Trace {
  if (kinds.length === 0) return trace;
  const standIns = { emails: new Map<string, string>(), phones: new Map<string, string>() };
  const standIn = (kind: Personal, found: string): string => {
    const same = kind === 'emails' ? found.toLowerCase() : found.replace(/\D/g, '');
    const known = standIns[kind];
    if (!known.has(same)) known.set(same, `[${kind.slice(0, -1)} ${known.size + 1}]`);
    return known.get(same) as string;
  };
  const change = (text: string, key: string): string => {
    if (key === 'images') return text;
    if (kinds.includes('phones') && /phone|mobile/i.test(key) && /^\d{7,15}$/.test(text))
      return standIn('phones', text);
    const present = kinds.filter((kind) => kind !== 'emails' || text.includes('@'));
    return present.reduce((rest, kind) => rest.replace(shapes[kind], (found) => standIn(kind, found)), text);
  };
  // The steps go first, so that their stand-ins stay the same as a transcript grows.
  const steps = mapStrings(trace.trajectory.steps, change);
  const rest = mapStrings({ ...trace, trajectory: { ...trace.trajectory, steps: [] } }, change);
  // An id tells trajectories apart, which a stand-in that starts again in each could not.
  const source = mapStrings(trace.source, (text, key) =>
    change(text, key) === text ? text : fingerprint(text, 16),
  );
  return { ...rest, source, trajectory: { ...rest.trajectory, steps } };
}

const blank: Trace = { source: { format: '' }, trajectory: { task: { input: '' }, steps: [], output: '' } };

/** The same for a value that is stored apart from its trace. Its stand-ins are numbered afresh. */
export const impersonal = <Value>(value: Value, kinds: readonly Personal[]): Value =>
  withoutPersonal({ ...blank, hidden: value as Json }, kinds).hidden as Value;

/** What a trace's id becomes. */
export const impersonalId = (id: string, kinds: readonly Personal[] = personalKinds): string =>
  withoutPersonal({ ...blank, source: { format: '', id } }, kinds).source.id ?? id;
