import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { type Approve, type HeldCall, longestReason } from '../attach/watch/guards.js';
import type { Emit } from '../core/events.js';
import { lessonText } from '../core/lesson.js';
import { impersonal, type Personal } from '../platform/redaction/personal.js';
import { redacted } from '../platform/redaction/redact.js';
import { Refusal } from './http.js';
import { route } from './route.js';

interface Waiting extends HeldCall {
  since: string;
  until: string;
  decide(answer: boolean | string): void;
}

const most = { messages: 20, characters: 4000 };

/** The first, and the latest. They are masked as they would be in the store. */
function shownMessages([first, ...later]: readonly string[], masked: readonly Personal[]): string[] {
  const some = first === undefined ? [] : [first, ...later.slice(1 - most.messages)];
  return impersonal(redacted(some), masked).map((text) =>
    text.length > most.characters ? `${text.slice(0, most.characters)}…` : text,
  );
}

/** Calls that wait for a reviewer, who answers through the API. No answer in time is a no. */
export function approvals(timeoutMs: number, emit: Emit, masked: readonly Personal[] = []) {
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
      const now = Date.now();
      waiting.set(id, {
        ...held,
        messages: shownMessages(held.messages ?? [], masked),
        since: new Date(now).toISOString(),
        until: new Date(now + timeoutMs).toISOString(),
        decide,
      });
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
            messages: z.array(z.string()).describe("The user's first message, and up to 19 of their latest."),
            since: z.string(),
            until: z.string().describe('When it is declined, unless it has been answered.'),
          }),
        ),
      }),
      answer: async () => ({
        approvals: [...waiting].map(([id, { conversation, call, lessons, messages = [], since, until }]) => ({
          id,
          conversation,
          call,
          lessons: lessons.map(lessonText),
          messages,
          since,
          until,
        })),
      }),
    }),
    route({
      method: 'post',
      path: '/approvals/{id}',
      role: 'reviewer',
      summary: 'Let a held call through, or decline it. The agent is told the reason',
      input: z.strictObject({ approved: z.boolean(), reason: z.string().max(longestReason).optional() }),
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
