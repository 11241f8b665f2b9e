import type { Store } from '../../../core/store.js';
import type { Kept } from '../keep-lessons.js';
import { quarantined } from '../quarantine.js';
import { type ProposedChecks, promptRule } from './propose.js';

/** Adds the checks as candidates, and retires the model's earlier ones that nobody has touched and that it did not give again. */
export async function keepChecks({ basis, lessons }: ProposedChecks, store: Store): Promise<Kept[]> {
  const earlier = await store.lessons.list();
  const kept: Kept[] = [];
  for (const { id, draft } of lessons) {
    const change = earlier.some((lesson) => lesson.id === id) ? 'none' : 'added';
    kept.push({ lesson: await store.lessons.add(id, quarantined(draft)), change });
  }
  for (const lesson of earlier) {
    const isUntouched = lesson.author === 'model' && lesson.status === 'candidate' && lesson.version === 1;
    if (lessons.length > 0 && lesson.check && isUntouched && !lessons.some(({ id }) => id === lesson.id))
      await store.lessons.edit(lesson, { status: 'retired', reason: 'Newer checks replaced it.' });
  }
  await store.taxonomy.revise((types) => ({
    action: 'learn',
    types: [{ ...(types.find(({ id }) => id === promptRule.id) ?? promptRule), checkedAt: basis }],
  }));
  return kept;
}
