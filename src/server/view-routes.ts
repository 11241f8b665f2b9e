import { z } from 'zod';
import { experimentList, experimentPair, experimentView } from '../browse/experiments.js';
import { typeView } from '../browse/failure-type.js';
import { typesToFix } from '../browse/fixes.js';
import { lessonList, lessonView } from '../browse/lessons.js';
import { overview } from '../browse/overview.js';
import { type Range, ranges } from '../browse/periods.js';
import { excerpts } from '../browse/search.js';
import { type Status, status } from '../browse/status.js';
import { pairOf, readRun, runList, runView } from '../browse/trajectories.js';
import type { Store } from '../core/store.js';
import type { Browser } from './browsing.js';
import { Refusal } from './http.js';
import { route } from './route.js';
import { trajectoryNamed } from './run-routes.js';

const none = z.object({});
const period = z.object({ range: z.enum(Object.keys(ranges) as Range[]).optional() });
const runQuery = z
  .object({
    search: z.string(),
    range: z.string(),
    outcome: z.string(),
    judge: z.string(),
    state: z.string(),
    type: z.string(),
    model: z.string(),
    tag: z.string(),
    project: z.string(),
    of: z.string(),
    before: z.string().regex(/^[0-7][\da-f]{15}$/),
  })
  .partial();
const pairQuery = z.object({
  task: z.string(),
  left: z.string(),
  right: z.string(),
  trials: z.coerce.number<string>().int().min(1).optional(),
});

/** What the UI reads. These routes change with it, and promise nothing. */
export function viewRoutes(browser: Browser) {
  const view = <const Path extends string, Input extends z.ZodType, Answer>(
    path: Path,
    input: Input,
    read: (store: Store, id: string, query: z.output<Input>) => Promise<Answer | undefined>,
  ) =>
    route({
      method: 'get',
      path: `/views/${path}`,
      summary: path,
      input,
      async answer(query, id) {
        const found = await read(await browser.store(), id, query);
        if (found === undefined)
          throw new Refusal(404, `The store has no ${id} among its ${path.split('/')[0]}.`);
        return found;
      },
    });

  return [
    view(
      'status',
      none,
      async (store): Promise<Status> => ({
        ...(await status(store, browser.agent)),
        storeFlags: browser.storeFlags,
      }),
    ),
    view('analysis', none, browser.analysis),
    view('overview', period, (store, _, query) => overview(store, query)),
    view('fixes', period, (store, _, query) => typesToFix(store, query)),
    view('findings', none, browser.findings),
    view('types/{id}', period, typeView),
    view('trajectories', runQuery, (store, _, query) => runList(store, query)),
    view(
      'excerpts',
      z.object({ ids: z.string(), terms: z.string() }).partial(),
      (store, _, { ids = '', terms = '' }) => excerpts(store, ids.split(' '), terms.split(' ')),
    ),
    view('trajectories/{id}', none, async (store, id) => runView(store, await trajectoryNamed(store, id))),
    view('trajectories/{id}/pair', z.object({ beside: z.string() }), async (store, id, { beside }) => {
      const read = async (name: string) => readRun(store, await trajectoryNamed(store, name));
      return pairOf(await read(id), await read(beside));
    }),
    view('lessons', none, lessonList),
    view('lessons/{id}', none, lessonView),
    view('experiments', none, experimentList),
    view('experiments/{id}', none, experimentView),
    view('experiments/{id}/pair', pairQuery, experimentPair),
  ];
}
