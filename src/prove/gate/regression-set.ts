import { UnrepeatError } from '../../core/errors.js';
import { uniqueBy } from '../../core/lists.js';
import type { Scope } from '../../core/scope.js';
import type { Store } from '../../core/store.js';
import type { Fault } from '../../core/taxonomy.js';
import type { Trace } from '../../core/trial.js';
import { find } from '../../lessons/find.js';
import { ownLine } from '../../traces/formats/own.js';
import { readTraces } from '../../traces/read-traces.js';
import { recordingsIn } from '../replay/recordings.js';

/** A tag on a trajectory in the set: the step, the type's id, and its name. */
const mistakeTag = /^mistake (\d+) (\S+) (.*)$/s;

/**
 * The failed runs that have one of the types, as lines that `import` reads too. Each is tagged with its mistakes.
 * One that was compared with a passed trial gets that trial's calls as its reference, so the set needs no store.
 */
export async function regressionLines(
  store: Store,
  given: readonly string[],
): Promise<AsyncIterable<string>> {
  const types = await Promise.all(given.map(async (text) => (await find(store, text, ['type'])).id));
  const { taxonomy, tasks } = await recordingsIn(store);
  const wanted = types.map((id) => taxonomy.type(id)?.id);
  return (async function* () {
    for await (const trials of tasks()) {
      for (const { trace, run, outcome, faults } of trials) {
        const mistakes = uniqueBy(
          faults.filter(({ type }) => wanted.includes(type)),
          ({ type }) => type,
        );
        if (outcome !== 'failed' || mistakes.length === 0) continue;
        const tags = [
          ...(trace.trajectory.tags ?? []).filter((tag) => !mistakeTag.test(tag)),
          ...mistakes.map(({ step, type }) => `mistake ${step} ${type} ${taxonomy.type(type)?.name}`),
        ];
        const reference = run.answer ? { ...trace.reference, calls: run.answer.calls } : trace.reference;
        yield ownLine({ ...trace, reference, trajectory: { ...trace.trajectory, tags } });
      }
    }
  })();
}

/** Fills an empty store with the set's runs, its types and its mistakes. A gate must not pass on half a file, so any bad line throws. */
export async function loadRegressions(store: Store, files: readonly string[], scope: Scope): Promise<void> {
  const faults = new Map<string, Fault[]>();
  for await (const item of readTraces(files, scope)) {
    if ('reason' in item && item.isOtherFile) continue;
    if ('reason' in item)
      throw new UnrepeatError(
        `${item.file}${item.line ? `, line ${item.line},` : ''} could not be read: ${item.reason} Fix that record, or export the set again.`,
      );
    const mistakes = mistakesIn(item);
    const [added] = mistakes.length > 0 ? await store.traces.add([item]) : [];
    if (added) faults.set(added.id, [...(faults.get(added.id) ?? []), ...mistakes]);
    await store.taxonomy.saveTypes(
      mistakes.map(({ type, reason }) => ({ id: type, name: reason, definition: '' })),
    );
  }
  if (faults.size === 0)
    throw new UnrepeatError(
      `${files.join(', ')} holds no failures to test. Make a regression set with \`unrepeat export --type TYPE --out FILE\`.`,
    );
  await store.taxonomy.saveDiagnoses(
    [...faults].map(([trajectory, faults]) => ({ trajectory, author: 'person', faults })),
  );
}

function mistakesIn({ trajectory }: Trace): (Fault & { type: string })[] {
  return (trajectory.tags ?? []).flatMap((tag) => {
    const [, step, type, name = ''] = mistakeTag.exec(tag) ?? [];
    return type ? { step: Number(step), type, reason: name } : [];
  });
}
