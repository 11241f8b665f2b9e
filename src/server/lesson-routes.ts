import { z } from 'zod';
import type { Memory } from '../attach/memory/index.js';
import { type Lesson, lessonStatuses, lessonText } from '../core/lesson.js';
import type { Store } from '../core/store.js';
import { addLesson, reworded } from '../lessons/editing/own-lessons.js';
import { rollBack } from '../lessons/editing/roll-back.js';
import { setPinned } from '../lessons/editing/set-pinned.js';
import { setStatus } from '../lessons/editing/set-status.js';
import { checkSchema, contentSchema } from '../platform/store/lesson-schema.js';
import { withProofs } from '../prove/proofs.js';
import { Refusal } from './http.js';
import { proof, proofRoutes } from './proof-routes.js';
import { route } from './route.js';

const lesson = z.object({
  ...contentSchema.shape,
  id: z.string(),
  version: z.int(),
  status: z.enum(lessonStatuses),
  text: z.string().describe('What the agent reads.'),
  reason: z.string().optional().describe('Why a screen or a proof gave it its status.'),
  pinned: z.boolean().optional(),
  proof: proof.optional().describe('In a list or a reading: the proof of its present words.'),
  evidence: z.array(z.object({ trajectory: z.string(), step: z.int() })),
});
const wording = contentSchema.extend({
  cues: z.array(z.string().max(200)).max(100).optional(),
  check: checkSchema.nullable().optional().describe('A rule that code runs before a call. Null removes it.'),
});
const version = z
  .int()
  .optional()
  .describe('The version that you read. If there is a later one, the answer is 409.');

const withText = (one: Lesson): Lesson & { text: string } => ({ ...one, text: lessonText(one) });

/** Throws unless there is such a lesson, and `expected` is its latest version. */
export async function versionsOf(
  { lessons }: Store,
  id: string,
  expected?: number,
): Promise<[latest: Lesson, all: Lesson[]]> {
  const all = await lessons.versions(id);
  const latest = all.at(-1);
  if (!latest) throw new Refusal(404, `There is no lesson ${id}. /api/lessons lists them.`);
  if ((expected ?? latest.version) === latest.version) return [latest, all];
  throw new Refusal(409, `Lesson ${id} is at version ${latest.version}. Read it again first.`);
}

export function lessonRoutes(memory: Memory) {
  return [...listRoutes(memory), ...oneLessonRoutes(memory), ...proofRoutes(memory)];
}

function listRoutes({ store }: Memory) {
  return [
    route({
      method: 'get',
      path: '/lessons',
      summary: 'List lessons, or with `search` the 50 that match best',
      input: z.strictObject({ status: z.enum(lessonStatuses), search: z.string() }).partial(),
      output: z.object({ lessons: z.array(lesson) }),
      async answer({ status, search }) {
        const { lessons } = await store();
        const statuses = status && [status];
        const found = await (search ? lessons.search(search, 50, statuses) : lessons.list(statuses));
        return { lessons: await withProofs(await store(), found.map(withText)) };
      },
    }),
    route({
      method: 'post',
      path: '/lessons',
      summary: 'Add a lesson, which starts active',
      input: wording.required({ rule: true }),
      output: lesson,
      async answer(given) {
        const { lesson, added } = await addLesson(await store(), given);
        return { ...withText(lesson), added };
      },
    }),
  ];
}

function oneLessonRoutes({ store }: Memory) {
  return [
    route({
      method: 'get',
      path: '/lessons/{id}',
      summary: 'Read a lesson, with all its versions',
      output: lesson.extend({ versions: z.array(lesson) }),
      async answer(_, id) {
        const [latest, all] = await versionsOf(await store(), id);
        const [tested] = await withProofs(await store(), [latest]);
        return { ...withText(latest), proof: tested?.proof, versions: all.map(withText) };
      },
    }),
    route({
      method: 'patch',
      path: '/lessons/{id}',
      summary: 'Reword, approve, retire or pin a lesson',
      input: wording.extend({
        status: z.enum(['active', 'retired']).optional(),
        pinned: z.boolean().optional(),
        version,
      }),
      output: lesson,
      async answer({ status, pinned, version, ...given }, id) {
        const [latest] = await versionsOf(await store(), id, version);
        const edited = await reworded(await store(), latest, given);
        // Nobody has yet seen why the new words were held back, so they are not approved in the same breath.
        const isHeld = edited.status === 'quarantined' && edited !== latest && status === 'active';
        const set = status && !isHeld ? await setStatus(await store(), [id], status) : [edited];
        return withText(
          (pinned === undefined ? set : await setPinned(await store(), set, pinned))[0] as Lesson,
        );
      },
    }),
    route({
      method: 'post',
      path: '/lessons/{id}/rollback',
      summary: 'Bring back an earlier version, by default the one before the latest',
      input: z.strictObject({ to: z.int().min(1).optional(), version }),
      output: lesson,
      answer: async ({ to, version }, id) =>
        withText(await rollBack(await store(), (await versionsOf(await store(), id, version))[0], to)),
    }),
  ];
}
