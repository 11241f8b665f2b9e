import { resolve } from 'node:path';
import { UnrepeatError } from '../core/errors.js';
import type { Store } from '../core/store.js';
import type { Definition, NextStep, StoreFlags } from './command.js';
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
      async function isEmpty(): Promise<boolean> {
        // A store that is broken has already had its say.
        const found = await opening
          ?.then((store) => emptinessOf(store, invocation.options as StoreFlags))
          .catch(() => undefined);
        if (found?.remark) invocation.scope.emit({ type: 'notice', message: found.remark });
        return found?.isWhole ?? false;
      }
      const result = await definition.action({ ...invocation, store }).catch(async (error) => {
        // Where files were named, the error is about them.
        if (!definition.usage.includes('paths') || invocation.args[0]?.length === 0) await isEmpty();
        throw error;
      });
      if (result.needsNoRuns) return result;
      // With no text, standard output holds data.
      return (await isEmpty()) && result.text ? { ...result, next: () => demoStep } : result;
    },
  };
}

const demoStep: NextStep = {
  purpose:
    'To add runs, name your trace files, as in `unrepeat learn ./traces`. For a coding agent, run `unrepeat init` in your project. Or see it work on sample runs first:',
  command: ['demo'],
};

export const noRuns = (): UnrepeatError =>
  new UnrepeatError(`There are no runs yet. ${demoStep.purpose}\n  ${pasteable(demoStep.command, {})}`);

interface Emptiness {
  remark?: string;
  /** No other agent has anything either. */
  isWhole: boolean;
}

async function emptinessOf(store: Store, flags: StoreFlags): Promise<Emptiness | undefined> {
  for await (const _ of store.traces.heads()) return undefined;
  if ((await store.lessons.list()).length > 0) return undefined;
  const [{ defaultLocation, isPostgres }, { listed }] = await Promise.all([
    import('../platform/store/open-backend.js'),
    import('./views/text.js'),
  ]);
  const { agent = 'default', store: location = defaultLocation() } = flags;
  const filled = (await store.upkeep.agents()).filter(
    (one) => one.trajectories + one.lessons > 0 || one.subAgents,
  );
  const named = filled.filter(({ owner }) => !owner);
  const others = (named.length > 0 ? named : filled).map((one) => one.agent);
  if (others.length > 0) {
    const remark = `The agent "${agent}" has no runs and no lessons. Choose another with --agent: ${listed(others)}.`;
    return { remark, isWhole: false };
  }
  if (isPostgres(location) || location === ':memory:') return { isWhole: true };
  const remark = `${resolve(location)} has no runs and no lessons. If yours are elsewhere, add --store.`;
  return { remark, isWhole: true };
}
