import { UsageError } from '../../core/errors.js';
import type { Actor } from '../../core/roles.js';
import type { Store } from '../../core/store.js';
import { fitted } from '../../lessons/recall/index.js';
import { evolve, type Version } from '../strategies/godel/evolve.js';
import { policy } from '../strategies/godel/policy.js';
import { firstProgram } from '../strategies/godel/program.js';
import type { Solver } from '../strategies/repeating.js';
import { lastingTool } from '../strategies/search/replay.js';
import { single } from './baselines.js';
import type { Method, MethodParts } from './method.js';

/** The program is kept as a lesson of the method's own agent, for the sake of its versions. */
const id = 'godel';

const following = (source: string, parts: MethodParts): Solver =>
  single.solver({
    ...parts,
    environment: undefined,
    actor: policy({ ...parts, source, model: parts.models('actor') }),
  });

const refusal = (why: string): UsageError =>
  new UsageError(`godel does each training task again for every version, but ${why}. Use expel or lessons.`);

/** The kit for a task that will be done again. It refuses whatever a fresh scene does not undo. */
function repeatable(parts: MethodParts): MethodParts {
  if (parts.sideEffects) throw refusal('this agent has side effects');
  const actor: Actor = (task, context) => {
    const lasting = lastingTool(context.scene);
    if (lasting) throw refusal(`the tool ${lasting.name} has side effects`);
    return parts.actor(task, context);
  };
  return { ...parts, actor };
}

export const godel: Method = {
  name: 'godel',
  summary: 'Let the agent rewrite its own policy in a sandbox, and keep the changes that pass validation.',
  unforeseeable: true,
  learning: {
    practise: (parts) => single.solver(repeatable(parts)),
    async learn({ store, models, rehearse }, scope) {
      if (!rehearse)
        throw new UsageError('godel has a learning phase, so it works only with `unrepeat compare`.');
      const score = (source: string, at: typeof scope) =>
        rehearse((parts) => following(source, repeatable(parts)), at);
      await keep(store, await evolve({ score, model: models('reflector') }, scope));
    },
    advise: async () => fitted(0, []),
  },
  solver(parts) {
    following(firstProgram, parts);
    return async (task, context) => {
      const learned = (await parts.knowledge.lessons.list()).find((lesson) => lesson.id === id);
      return following(learned?.rule ?? firstProgram, parts)(task, context);
    };
  },
};

/** Doing it again changes nothing. */
async function keep({ lessons }: Store, versions: readonly Version[]): Promise<void> {
  const history: { rule: string; reason: string; restores?: number }[] = [];
  let good = 0;
  for (const { source: rule, passed, tasks, kept } of versions) {
    history.push({ rule, reason: `It passed ${passed} of ${tasks} validation tasks.` });
    if (kept) good = history.length;
    else history.push({ rule: history[good - 1]?.rule ?? '', reason: 'Rolled back.', restores: good });
  }
  let lesson = await lessons.add(id, {
    rule: firstProgram,
    ...history[0],
    evidence: [],
    author: 'model',
    status: 'candidate',
  });
  for (const change of history.slice(lesson.version)) lesson = await lessons.edit(lesson, change);
}
