import type { JsonObject } from '../../core/json.js';
import type { Adapting } from '../adapters/adapting.js';
import type { Adviser } from '../conversation/advise.js';
import { Conversations } from '../conversation/conversations.js';
import { previewTurn, type TurnDependencies } from '../conversation/opening.js';
import { openTurn, type Turn } from '../conversation/turn.js';
import { BlockOrigins } from '../thinking/binding.js';
import { ThinkingRecovery } from '../thinking/recovery.js';
import type { Watcher } from '../watch/attached.js';
import { noChecks } from '../watch/check-set.js';
import { needsApproval } from '../watch/guards.js';
import type { Warnings } from './warnings.js';

/** A missing id must not become the name "undefined", which every such conversation would share. */
export const nameIn = (id: unknown): string | undefined => (id == null || id === '' ? undefined : `${id}`);

const silent: Adviser = {
  recall: async () => undefined,
  maxTokens: 0,
  shadow: true,
  holdout: 0,
  patienceMs: 0,
};

/** A memory's part in the host's model calls. When it is off, only the approval guards are left. */
export function turnsOf(
  given: Omit<TurnDependencies, 'origins'>,
  { isOff, warnings }: { isOff: boolean; warnings: Warnings },
): { turn: Adapting['guardedTurn']; adapting: Adapting } {
  const failsClosed = given.watcher !== undefined && needsApproval(given.watcher.watch.guards);
  const warnUnread = (error: unknown): undefined => {
    warnings.of('request')(error);
  };
  const bare: TurnDependencies = {
    conversations: new Conversations(async () => undefined),
    adviser: silent,
    watcher: given.watcher && approvalOnly(given.watcher),
    origins: new BlockOrigins(),
    keep() {},
  };
  const full = isOff ? bare : { ...given, origins: new BlockOrigins(), warn: warnings.warn };

  async function turnIn(
    dependencies: TurnDependencies,
    request: object,
    id?: string,
  ): Promise<Turn | undefined> {
    if (dependencies === bare && !failsClosed) return undefined;
    const opening = openTurn(request as JsonObject, nameIn(id), dependencies);
    // A request that cannot be read must not get past a guard that needs approval.
    const turn = await (failsClosed ? opening : opening.catch(warnUnread));
    if (!turn) return undefined;
    const end = async (response: Parameters<Turn['end']>[0]) => turn.end(response);
    return {
      ...turn,
      end: (response) => {
        end(response).catch(warnUnread);
      },
    };
  }
  return {
    turn: (request, id) => turnIn(full, request, id),
    adapting: {
      failsClosed,
      guardedTurn: (request, id) => turnIn(bare, request, id),
      // The request itself will warn of what is wrong with it.
      preview: (request, id) => previewTurn(request as JsonObject, nameIn(id), full).catch(() => []),
      recovery: new ThinkingRecovery(() =>
        warnings.of('thinking')(
          'The provider refused thinking blocks, since what stood before them has changed.',
        ),
      ),
    },
  };
}

const approvalOnly = (watcher: Watcher): Watcher => ({
  ...watcher,
  shadow: true,
  watch: { ...watcher.watch, triggers: [] },
  lessonsOn: async () => ({ lessons: [], exposures: [] }),
  checks: async () => noChecks,
  tell: (intervention, conversation) => {
    if (intervention.cause === 'approval') watcher.tell(intervention, conversation);
  },
});
