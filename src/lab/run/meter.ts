import type { Emit } from '../../core/events.js';
import type { Actor } from '../../core/roles.js';
import type { Trial } from '../../core/trial.js';
import { type Account, accountOf, sumAccounts, tokensOf } from '../../platform/jobs/account.js';
import type { ModelSettings } from '../../platform/jobs/job-models.js';
import { costOf, priceOf } from '../../platform/models/price.js';

export interface Reading {
  usage: Account;
  dropped: { item: string; reason: string }[];
}

/** Adds up what one piece of work uses, replayed calls included. */
export interface Meter {
  emit: Emit;
  /** For the user's own agent: what it says that it used goes under the role `agent`, an attempt a call. */
  counting(agent: Actor): Actor;
  /** Used by the time this trial was judged, or else by now. */
  tokensBy(trial?: Trial): number;
  reading(): Reading;
}

export function meter(next: Emit, prices?: ModelSettings['prices']): Meter {
  let usage: Account = {};
  const dropped: Reading['dropped'] = [];
  const marks = new Map<Trial | undefined, number>();

  return {
    emit(event) {
      if (event.type === 'model_called') usage = sumAccounts([usage, accountOf(event)]);
      if (event.type === 'trial_judged') marks.set(event.trial, tokensOf(usage));
      if (event.type === 'item_dropped') dropped.push({ item: event.item, reason: event.reason });
      next(event);
    },
    counting: (agent) => async (task, context) => {
      const attempt = await agent(task, context);
      if (!attempt.usage) return attempt;
      const { inputTokens, outputTokens } = attempt.usage;
      const cost = costOf(attempt.usage, priceOf(attempt.model ?? '', prices));
      usage = sumAccounts([usage, { agent: { calls: 1, inputTokens, outputTokens, cost } }]);
      return attempt;
    },
    tokensBy: (trial) => marks.get(trial) ?? tokensOf(usage),
    reading: () => ({ usage, dropped }),
  };
}
