import { z } from 'zod';
import type { Memory } from '../attach/memory/index.js';
import { addFault, giveVerdict, undoRunChange } from '../browse/run-changes.js';
import { changeTypes, undoing } from '../browse/type-changes.js';
import type { Store } from '../core/store.js';
import { parties } from '../core/taxonomy.js';
import { merge, pin, rename } from '../learn/taxonomy/edits.js';
import { trajectoryNamed } from './run-routes.js';
import { uiAction } from './ui-action.js';

const faultName = z.object({ step: z.int().min(0), type: z.string().optional(), reason: z.string() });
const fault = z.object({
  ...faultName.shape,
  speaker: z.string().optional(),
  conclusive: z.boolean().optional(),
  quotes: z
    .array(z.object({ step: z.int().optional(), text: z.string() }))
    .readonly()
    .optional(),
  atFault: z.enum(parties).optional(),
  pattern: z.string().optional(),
  foundBy: z.enum(['code', 'model']).optional(),
  isEvidence: z.boolean().optional(),
});
const newFault = z.strictObject({
  step: faultName.shape.step,
  type: z.string().min(1).optional(),
  newType: z.strictObject({ name: z.string(), definition: z.string() }).optional(),
  note: z.string().max(100_000).optional(),
  drops: z.array(faultName).max(1000),
});
const verdict = z.strictObject({ passed: z.boolean(), reason: z.string().max(100_000).optional() });
const runChange = z.object({
  before: z.object({ verdicts: z.int().min(0), faults: z.array(fault).readonly().optional() }),
  after: z.string(),
});

const wording = z.strictObject({ name: z.string(), definition: z.string() }).partial();
const settings = z.object({
  id: z.string(),
  name: z.string().min(1),
  definition: z.string(),
  formerNames: z.array(z.string()).readonly().optional(),
  edited: z.boolean().optional(),
  pinned: z.boolean().optional(),
  mergedInto: z.string().optional(),
});
const typeChange = z.array(z.object({ before: settings, after: settings })).max(2);

/** What the UI does to runs and types. Each answers with what its `undo` takes. They promise nothing. */
export function actionRoutes(memory: Memory) {
  const action = <const Path extends string, Input extends z.ZodType, Answer>(
    path: Path,
    input: Input,
    act: (store: Store, id: string, given: z.output<Input>) => Promise<Answer>,
  ) => uiAction(path, input, async (given, id) => ({ change: await act(await memory.store(), id, given) }));

  return [
    action('trajectories/{id}/verdict', verdict, async (store, id, given) =>
      giveVerdict(store, await trajectoryNamed(store, id), given.passed, given.reason),
    ),
    action('trajectories/{id}/fault', newFault, async (store, id, given) =>
      addFault(store, await trajectoryNamed(store, id), given),
    ),
    action('trajectories/{id}/undo', runChange, async (store, id, change) =>
      undoRunChange(store, await trajectoryNamed(store, id), change),
    ),
    action('types/{id}/rename', z.strictObject({ from: wording, to: wording }), (store, id, { from, to }) =>
      changeTypes(store, [{ ...from, id }], rename(id, to)),
    ),
    action('types/{id}/pin', z.strictObject({ pinned: z.boolean() }), (store, id, { pinned }) =>
      changeTypes(store, [{ id }], pin([id], pinned)),
    ),
    action('types/{id}/merge', z.strictObject({ into: z.string() }), (store, id, { into }) =>
      changeTypes(store, [{ id }, { id: into }], merge([into, id])),
    ),
    action('types/undo', typeChange, (store, _, change) => changeTypes(store, [], undoing(change))),
  ];
}
