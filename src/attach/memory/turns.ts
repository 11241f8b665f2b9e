import type { JsonObject } from '../../core/json.js';
import type { Adapting } from '../adapters/adapting.js';
import type { Adviser } from '../conversation/advise.js';
import type { Naming } from '../conversation/asked.js';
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
  const bare: TurnDependencies = {
    conversations: new Conversations(async () => undefined),
    adviser: silent,
    watcher: given.watcher && approvalOnly(given.watcher),
    origins: new BlockOrigins(),
    keep() {},
  };
  const full = isOff ? bare : { ...given, origins: new BlockOrigins(), warn: warnings.warn };

  const turnIn = async (
    dependencies: TurnDependencies,
    request: object,
    naming: Naming,
  ): Promise<Turn | undefined> =>
    dependencies === bare && !failsClosed
      ? undefined
      : withWarnings(
          openTurn(request as JsonObject, { ...naming, name: nameIn(naming.name) }, dependencies),
          failsClosed,
          warnings,
        );
  return {
    turn: (request, name) => turnIn(full, request, { name }),
    adapting: {
      failsClosed,
      turn: (request, name, session) => turnIn(full, request, { name, session }),
      guardedTurn: (request, name, session) => turnIn(bare, request, { name, session }),
      // The request itself will warn of what is wrong with it.
      preview: (request, id, session) =>
        previewTurn(request as JsonObject, { name: nameIn(id), session }, full).catch(() => []),
      warnUnread: warnings.unread,
      recovery: new ThinkingRecovery(() =>
        warnings.of('thinking')(
          'The provider refused thinking blocks, because the messages before them have changed.',
        ),
      ),
    },
  };
}

/** An error in opening or ending the turn becomes a warning. */
async function withWarnings(
  opening: Promise<Turn>,
  failsClosed: boolean,
  warnings: Warnings,
): Promise<Turn | undefined> {
  const warn = (error: unknown): undefined => {
    warnings.of('request')(error);
  };
  // A request that cannot be read must not get past a guard that needs approval.
  const turn = await (failsClosed ? opening : opening.catch(warn));
  if (!turn) return undefined;
  const end = async (response: Parameters<Turn['end']>[0]) => turn.end(response);
  return {
    ...turn,
    end: (response) => {
      end(response).catch(warn);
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
