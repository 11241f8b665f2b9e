import { hostname } from 'node:os';
import { ApplicationFailure, Context } from '@temporalio/activity';
import { messageOf, UsageError } from '../../core/errors.js';
import type { Ticket } from '../desk.js';
import type { Monitoring } from '../monitoring.js';
import type { Roster } from '../roster.js';
import { JobGone, type Shift } from '../shift.js';
import type { Activities } from './protocol.js';

/** What throws this often would throw on any worker. A unit that is only cut short gets the workflow's 10 tries. */
const mostThrows = 3;
const heartbeatMs = 500;

export function activitiesOf(roster: Roster, monitor: Monitoring): Activities {
  async function activity<T>(ticket: Ticket, unit: string, work: (shift: Shift) => Promise<T>): Promise<T> {
    const context = Context.current();
    const { cancellationSignal: signal, info } = context;
    const heart = setInterval(() => context.heartbeat(), heartbeatMs);
    const ended = monitor.unit({ job: ticket.job, unit, attempt: info.attempt });
    let isFinal = false;

    const explaining = (shift: Shift): Promise<T> =>
      work(shift).catch(async (error) => {
        if (shift.signal.aborted || error instanceof JobGone) throw error;
        const isUsage = error instanceof UsageError;
        isFinal = isUsage || info.attempt >= mostThrows;
        const message = `On the worker at ${hostname()}: ${messageOf(error)}`;
        if (isFinal) await shift.desk.failure.put({ isUsage, message });
        throw error;
      });

    try {
      const result = await roster.on({ ...ticket, isRetry: info.attempt > 1 }, signal, explaining);
      ended('done');
      return result;
    } catch (error) {
      ended(signal.aborted ? 'cancelled' : 'failed', error);
      signal.throwIfAborted();
      throw withoutWords(error, isFinal || error instanceof JobGone);
    } finally {
      clearInterval(heart);
    }
  }

  return {
    plan: (ticket, phase) => activity(ticket, 'next phase', (shift) => shift.plan(phase)),
    perform: (ticket, place) => activity(ticket, place.unit, (shift) => shift.perform(place)),
  };
}

/** A message may quote users' text, so history gets only the error's class. */
function withoutWords(error: unknown, nonRetryable: boolean): ApplicationFailure {
  const type = Object(error).constructor.name;
  return ApplicationFailure.create({
    type,
    nonRetryable,
    message: 'The command that follows this job prints why.',
  });
}
