import type { ModelContext } from '../../model/context.js';
import { tracesOf } from '../../traces-of.js';
import { type Kept, keepLesson, lessonIdFor } from '../keep-lessons.js';
import type { ProposedFix } from './propose.js';
import { screened } from './screen.js';

/** The lesson that was kept, or why the screens turned it away. Neither where the fix is no lesson. */
export interface KeptFix {
  kept?: Kept;
  refusal?: string;
}

/** The type's fix is stored last, since it marks the type as done. */
export async function keepFix(
  proposed: ProposedFix,
  tools: readonly string[],
  context: ModelContext,
): Promise<KeptFix> {
  const outcome = await keepItsLesson(proposed, tools, context);
  await context.store.taxonomy.revise((types) => ({
    action: 'learn',
    types: types.filter(({ id }) => id === proposed.type).map((type) => ({ ...type, fix: proposed.fix })),
  }));
  return outcome;
}

async function keepItsLesson(
  { type, lesson: draft }: ProposedFix,
  tools: readonly string[],
  { store, commonText }: ModelContext,
): Promise<KeptFix> {
  if (!draft) return {};
  const evidence = await tracesOf(
    store,
    draft.evidence.map(({ trajectory }) => trajectory),
  );
  const lessons = (await store.lessons.list()).filter(
    ({ id, evidence, author }) =>
      id !== lessonIdFor(type, 'model') && (evidence.length > 0 || author === 'person'),
  );
  const lesson = screened(draft, { evidence, lessons, tools, common: await commonText(evidence) });
  return typeof lesson === 'string'
    ? { refusal: lesson }
    : { kept: await keepLesson(store.lessons, { ...lesson, type }) };
}
