import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import type { Approve, HeldCall } from '../attach/watch/guards.js';
import type { Emit } from '../core/events.js';
import { lessonText } from '../core/lesson.js';
import { Refusal } from './http.js';
import { route } from './route.js';

interface Waiting extends HeldCall {
  since: string;
  decide(answer: boolean | string): void;
}

/** Calls that wait for a reviewer, who answers through the API. No answer in time is a no. */
export function approvals(timeoutMs: number, emit: Emit) {
  const waiting = new Map<string, Waiting>();

  const approve: Approve = (held) =>
    new Promise((resolve) => {
      const id = randomBytes(12).toString('hex');
      const timer = setTimeout(decide, held.signal.aborted ? 0 : timeoutMs, 'Nobody answered in time.');
      function decide(answer: boolean | string): void {
        clearTimeout(timer);
        waiting.delete(id);
        resolve(answer);
      }
      held.signal.addEventListener('abort', () => decide(false));
      waiting.set(id, { ...held, since: new Date().toISOString(), decide });
      emit({
        type: 'notice',
        message: `A call of ${held.call.name} waits for approval at /api/approvals/${id}`,
      });
    });

  function close(): void {
    for (const { decide } of waiting.values()) decide('The server is stopping.');
  }
  return { approve, routes: approvalRoutes(waiting), close };
}

function approvalRoutes(waiting: ReadonlyMap<string, Waiting>) {
  return [
    route({
      method: 'get',
      path: '/approvals',
      summary: 'List the calls that a guard or a check holds for approval, the oldest first',
      output: z.object({
        approvals: z.array(
          z.object({
            id: z.string(),
            conversation: z.string().optional(),
            call: z.object({ name: z.string(), arguments: z.unknown() }),
            lessons: z.array(z.string()),
            since: z.string(),
          }),
        ),
      }),
      answer: async () => ({
        approvals: [...waiting].map(([id, { conversation, call, lessons, since }]) => ({
          id,
          conversation,
          call,
          lessons: lessons.map(lessonText),
          since,
        })),
      }),
    }),
    route({
      method: 'post',
      path: '/approvals/{id}',
      role: 'reviewer',
      summary: 'Let a held call through, or decline it. The agent is told the reason',
      input: z.strictObject({ approved: z.boolean(), reason: z.string().max(2000).optional() }),
      output: z.object({ approved: z.boolean() }),
      async answer({ approved, reason = '' }, id) {
        const held = waiting.get(id);
        if (!held)
          throw new Refusal(
            404,
            `No call waits under ${id}. It was answered, timed out, or its client left.`,
          );
        held.decide(approved || reason);
        return { approved };
      },
    }),
  ];
}
