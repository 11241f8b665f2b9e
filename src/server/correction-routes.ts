import { z } from 'zod';
import type { Memory } from '../attach/memory/index.js';
import { label } from '../browse/label.js';
import type { Store } from '../core/store.js';
import type { FailureType } from '../core/taxonomy.js';
import { type Edit, merge, pin, rename } from '../learn/taxonomy/edits.js';
import { readTaxonomy } from '../learn/taxonomy/taxonomy.js';
import { Refusal } from './http.js';
import { route } from './route.js';
import { trajectoryNamed } from './run-routes.js';

const type = z.object({
  id: z.string(),
  name: z.string(),
  definition: z.string(),
  pinned: z.boolean().optional(),
});

/** What a person puts right, and `learn` then leaves alone. */
export function correctionRoutes({ store }: Memory) {
  return [
    route({
      method: 'post',
      path: '/trajectories/{id}/label',
      summary: "Give a person's verdict, and perhaps the faulty step and its type",
      input: z.strictObject({
        passed: z.boolean(),
        step: z.int().min(0).optional(),
        type: z.string().optional(),
        note: z.string().max(100_000).optional(),
      }),
      output: z.object({
        id: z.string(),
        faults: z.array(z.object({ step: z.int(), type: z.string().optional() })),
      }),
      async answer(given, name) {
        const { id, faults } = await label(await store(), await trajectoryNamed(await store(), name), given);
        return { id, faults };
      },
    }),
    route({
      method: 'patch',
      path: '/types/{id}',
      summary: 'Rename, redefine or pin a failure type',
      input: z.strictObject({ name: z.string(), definition: z.string(), pinned: z.boolean() }).partial(),
      output: type,
      answer: async ({ pinned, ...wording }, id) =>
        edited(await store(), id, [
          rename(id, wording),
          ...(pinned === undefined ? [] : [pin([id], pinned)]),
        ]),
    }),
    route({
      method: 'post',
      path: '/types/{id}/merge',
      summary: 'Count a failure type as another from now on. The answer is that other one',
      input: z.strictObject({ into: z.string() }),
      output: type,
      answer: async ({ into }, id) => edited(await store(), id, [merge([into, id])]),
    }),
  ];
}

async function typeNamed(store: Store, id: string): Promise<FailureType> {
  const found = (await readTaxonomy(store)).type(id);
  if (found) return found;
  throw new Refusal(404, `There is no failure type ${id}. /api/types lists them.`);
}

async function edited(store: Store, id: string, edits: readonly Edit[]): Promise<FailureType> {
  await typeNamed(store, id);
  for (const edit of edits) await store.taxonomy.revise(edit);
  return typeNamed(store, id);
}
