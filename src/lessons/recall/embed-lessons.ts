import { inUse, type Lesson, lessonText } from '../../core/lesson.js';
import type { Embedder } from '../../core/model.js';
import type { Scope } from '../../core/scope.js';
import type { Store } from '../../core/store.js';

const meaningOf = (lesson: Lesson): string => [lessonText(lesson), ...(lesson.cues ?? [])].join('\n');

/** Embeds the lessons in use whose latest version has no vector from this embedder. */
export async function embedLessons({ vectors }: Store, embedder: Embedder, scope: Scope): Promise<void> {
  for (let after: string | undefined = ''; after !== undefined; ) {
    const lessons: Lesson[] = await vectors.missing(embedder.name, inUse, after);
    const made = await embedder.embed(lessons.map(meaningOf), scope);
    const entries = lessons.map((lesson, at) => ({ lesson, vector: made[at] as Float32Array }));
    if (entries.length > 0) await vectors.put(embedder.name, entries);
    after = lessons.at(-1)?.id;
  }
}
