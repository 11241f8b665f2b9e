import { z } from 'zod';
import type { Memory } from '../../attach/memory/index.js';
import { toSettle } from '../../browse/to-settle.js';
import type { Lesson } from '../../core/lesson.js';
import type { Browser } from '../browsing.js';
import { versionsOf } from '../lesson-routes.js';
import { route } from '../route.js';
import { uiAction } from '../ui-action.js';
import type { Jobs } from './index.js';

const model = z.strictObject({ model: z.string() });
const job = z.strictObject({ job: z.string() });

const reading = <const Path extends string, Answer>(path: Path, read: (id: string) => Promise<Answer>) =>
  route({ method: 'get', path: `/views/${path}`, summary: path, answer: (_, id) => read(id) });

/** How the UI learns and proves. Like `POST /api/learn`, they are out of the reach of an agent's token. They promise nothing. */
export function jobRoutes({ models, caps, learning, proving }: Jobs, memory: Memory, browser: Browser) {
  const lessonAt = async (id: string, version?: number): Promise<Lesson> =>
    (await versionsOf(await memory.store(), id, version))[0];

  return [
    reading('jobs', async () => ({ models, caps, round: learning.latest(), proof: proving.underWay() })),
    reading('to-settle', async () => toSettle(await browser.store())),
    uiAction('learning/estimate', model, (given, _, { signal }) => learning.estimate(given.model, signal)),
    uiAction('learning/start', model, async (given) => learning.start(given.model)),
    uiAction('learning/resume', job, async (given) => learning.resume(given.job)),
    uiAction('learning/stop', job, async (given) => learning.stop(given.job)),

    reading('proofs/{id}', async (id) => ({ proof: proving.latest(await lessonAt(id)) })),
    uiAction('proofs/{id}/estimate', model, async (given, id, { signal }) =>
      proving.estimate(await lessonAt(id), given.model, signal),
    ),
    uiAction('proofs/{id}/start', model.extend({ version: z.int() }), async (given, id) =>
      proving.start(await lessonAt(id, given.version), given.model),
    ),
    uiAction('proofs/{id}/resume', job, async (given, id) => proving.resume(await lessonAt(id), given.job)),
    uiAction('proofs/{id}/stop', job, async (given) => proving.stop(given.job)),
  ];
}
