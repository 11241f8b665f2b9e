import { resolve } from 'node:path';
import { UnrepeatError } from '../core/errors.js';
import type { Store } from '../core/store.js';
import type { Definition, StoreFlags } from './command.js';
import { pasteable } from './next/step.js';

/** For a command that reads what is stored. Finding nothing mostly means another folder, or a forgotten `--agent`. */
export function remarkingIfEmpty<Flags>(definition: Definition<Flags>): Definition<Flags> {
  return {
    ...definition,
    async action(invocation) {
      let opening: Promise<Store> | undefined;
      const store = (): Promise<Store> => {
        opening = invocation.store();
        return opening;
      };
      try {
        return await definition.action({ ...invocation, store });
      } finally {
        // A store that is broken has already had its say.
        const message = await opening
          ?.then((store) => remarkOn(store, invocation.options as StoreFlags))
          .catch(() => undefined);
        if (message) invocation.scope.emit({ type: 'notice', message });
      }
    },
  };
}

export const noRuns = (): UnrepeatError =>
  new UnrepeatError(
    'There are no runs yet. Name your trace files or their folder, as in `unrepeat learn ./traces`. For a coding agent, run `unrepeat init` in your project.',
  );

async function remarkOn(store: Store, flags: StoreFlags): Promise<string | undefined> {
  for await (const _ of store.traces.heads()) return undefined;
  if ((await store.lessons.list()).length > 0) return undefined;
  const [{ defaultLocation, isPostgres }, { listed }] = await Promise.all([
    import('../platform/store/open-backend.js'),
    import('./views/text.js'),
  ]);
  const { agent = 'default', store: location = defaultLocation() } = flags;
  const filled = (await store.upkeep.agents()).filter((one) => one.trajectories + one.lessons > 0);
  const named = filled.filter(({ owner }) => !owner);
  const others = (named.length > 0 ? named : filled).map((one) => one.agent);
  if (others.length > 0)
    return `The agent "${agent}" has no runs and no lessons. Choose another with --agent: ${listed(others)}.`;
  if (isPostgres(location) || location === ':memory:') return undefined;
  return `${resolve(location)} has no runs and no lessons. If yours are elsewhere, add --store. To see it work on sample runs:\n  ${pasteable(['demo'], {})}`;
}
