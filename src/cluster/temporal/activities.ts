import { hostname } from 'node:os';
import { ApplicationFailure, Context } from '@temporalio/activity';
import { messageOf, UsageError } from '../../core/errors.js';
import { JobGone, type JobSession } from '../job-session.js';
import type { Monitoring } from '../monitoring.js';
import type { SessionPool } from '../session-pool.js';
import type { ExecutionRef } from '../shared-state.js';
import type { Activities } from './protocol.js';

/** What throws this often would throw on any worker. A unit that is only cut short gets the workflow's 10 tries. */
const mostThrows = 3;
const heartbeatMs = 500;

export function activitiesOf(sessionPool: SessionPool, monitor: Monitoring): Activities {
  async function activity<T>(
    ref: ExecutionRef,
    unit: string,
    work: (session: JobSession) => Promise<T>,
  ): Promise<T> {
    const context = Context.current();
    const { cancellationSignal: signal, info } = context;
    const heartbeat = setInterval(() => context.heartbeat(), heartbeatMs);
    const ended = monitor.unit({ job: ref.job, unit, attempt: info.attempt });
    let isFinal = false;

    const explaining = (session: JobSession): Promise<T> =>
      work(session).catch(async (error) => {
        if (session.signal.aborted || error instanceof JobGone) throw error;
        const isUsage = error instanceof UsageError;
        isFinal = isUsage || info.attempt >= mostThrows;
        const message = `On the worker at ${hostname()}: ${messageOf(error)}`;
        if (isFinal) await session.shared.failure.put({ isUsage, message });
        throw error;
      });

    try {
      const result = await sessionPool.use({ ...ref, isRetry: info.attempt > 1 }, signal, explaining);
      ended('done');
      return result;
    } catch (error) {
      ended(signal.aborted ? 'cancelled' : 'failed', error);
      signal.throwIfAborted();
      throw withoutMessage(error, isFinal || error instanceof JobGone);
    } finally {
      clearInterval(heartbeat);
    }
  }

  return {
    plan: (ref, phase) => activity(ref, 'next phase', (session) => session.plan(phase)),
    perform: (ref, place) => activity(ref, place.unit, (session) => session.perform(place)),
  };
}

/** A message may quote users' text, so history gets only the error's class. */
function withoutMessage(error: unknown, nonRetryable: boolean): ApplicationFailure {
  const type = Object(error).constructor.name;
  return ApplicationFailure.create({
    type,
    nonRetryable,
    message: 'The command that follows this job prints why.',
  });
}
