import { z } from 'zod';
import type { Memory } from '../../attach/memory/index.js';
import { toSettle } from '../../browse/to-settle.js';
import type { Lesson } from '../../core/lesson.js';
import type { Browser } from '../browsing.js';
import { versionsOf } from '../lesson-routes.js';
import { route } from '../route.js';
import type { Jobs } from './index.js';

const model = z.strictObject({ model: z.string() });
const job = z.strictObject({ job: z.string() });

const reading = <const Path extends string, Answer>(path: Path, read: (id: string) => Promise<Answer>) =>
  route({ method: 'get', path: `/views/${path}`, summary: path, answer: (_, id) => read(id) });

const action = <const Path extends string, Input extends z.ZodType, Answer>(
  path: Path,
  input: Input,
  act: (given: z.output<Input>, id: string, signal: AbortSignal) => Promise<Answer>,
) =>
  route({
    method: 'post',
    path: `/views/${path}`,
    summary: path,
    input,
    answer: (given, id, { signal }) => act(given, id, signal),
  });

/** How the UI learns and proves. Like `POST /api/learn`, they are out of the reach of an agent's token. They promise nothing. */
export function jobRoutes({ models, caps, learning, proving }: Jobs, memory: Memory, browser: Browser) {
  const lessonAt = async (id: string, version?: number): Promise<Lesson> =>
    (await versionsOf(await memory.store(), id, version))[0];

  return [
    reading('jobs', async () => ({ models, caps, round: learning.latest(), proof: proving.underWay() })),
    reading('to-settle', async () => toSettle(await browser.store())),
    action('learning/estimate', model, (given, _, signal) => learning.estimate(given.model, signal)),
    action('learning/start', model, async (given) => learning.start(given.model)),
    action('learning/resume', job, async (given) => learning.resume(given.job)),
    action('learning/stop', job, async (given) => learning.stop(given.job)),

    reading('proofs/{id}', async (id) => ({ proof: proving.latest(await lessonAt(id)) })),
    action('proofs/{id}/estimate', model, async (given, id, signal) =>
      proving.estimate(await lessonAt(id), given.model, signal),
    ),
    action('proofs/{id}/start', model.extend({ version: z.int() }), async (given, id) =>
      proving.start(await lessonAt(id, given.version), given.model),
    ),
    action('proofs/{id}/resume', job, async (given, id) => proving.resume(await lessonAt(id), given.job)),
    action('proofs/{id}/stop', job, async (given) => proving.stop(given.job)),
  ];
}
