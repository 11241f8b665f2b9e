// Runs in Temporal's sandbox. It knows no operation, so a change to one cannot break the replay of a history.
import { type ActivityOptions, continueAsNew, proxyActivities, workflowInfo } from '@temporalio/workflow';
import type { Activities, Start } from './protocol.js';

type Position = NonNullable<Start['from']>;

async function carryOut(start: Start): Promise<void> {
  let at = start.from ?? (await planned(start, 0));
  while (at) {
    const position = await perform(start, at);
    at = position < at.size ? { ...at, position } : await planned(start, at.phase + 1);
    if (at && isLong(start)) await continueAsNew<typeof carryOut>({ ...start, from: at });
  }
}

// Named for whoever lists workflows.
export { carryOut as learn, carryOut as run, carryOut as compare, carryOut as prove };

async function planned(start: Start, phase: number): Promise<Position | undefined> {
  const found = await activities(start).plan(start.ticket, phase);
  return found ? { ...found, phase, position: 0 } : undefined;
}

/** Gives the first position that was not started. After a failure, those under way are allowed to end. */
async function perform(start: Start, { phase, unit, size, position }: Position): Promise<number> {
  const { perform } = activities(start, unit);
  const errors: unknown[] = [];
  let next = position;
  async function lane(): Promise<void> {
    do {
      const address = { phase, unit, position: next };
      next++;
      await perform(start.ticket, address).catch((error) => errors.push(error));
    } while (next < size && errors.length === 0 && !isLong(start));
  }
  await Promise.all(Array.from({ length: Math.min(start.lanes, size - position) }, lane));
  if (errors.length > 0) throw errors[0];
  return next;
}

const isLong = ({ mostEvents }: Start): boolean => workflowInfo().historyLength >= mostEvents;

function activities({ ticket }: Start, summary?: string): Activities {
  const options: ActivityOptions = {
    summary,
    // A unit is bounded by its calls' own timeouts, so only silence counts against it.
    startToCloseTimeout: '30 days',
    heartbeatTimeout: ticket.timeoutMs,
    cancellationType: 'WAIT_CANCELLATION_COMPLETED',
    retry: { initialInterval: '500 ms', maximumInterval: '30 seconds', maximumAttempts: 10 },
  };
  return proxyActivities<Activities>(options);
}
