import { approved, inUse } from '../../core/lesson.js';
import { type Scope, toScope } from '../../core/scope.js';
import { exposureOf } from '../../lessons/holdout/exposure.js';
import { watching } from '../../lessons/holdout/watch.js';
import { defaultTokens, recallLessons } from '../../lessons/recall/index.js';
import { lessonsOnTool } from '../../lessons/recall/on-tool.js';
import { toEmbedder } from '../../platform/models/embedding/index.js';
import { clip } from '../../platform/models/fit.js';
import type { Adviser } from '../conversation/advise.js';
import { type Impatient, impatient } from '../conversation/impatient.js';
import type { Watcher } from '../watch/attached.js';
import { byMeaning } from './by-meaning.js';
import type { Connections } from './connections.js';
import type { MemoryOptions } from './options.js';
import type { Warnings } from './warnings.js';

/** Of a long message, the start and the end are searched. */
const inputTokens = 500;

function searchedPart(whole: string): string {
  const ends = whole.length > 20_000 ? `${whole.slice(0, 10_000)} ${whole.slice(-10_000)}` : whole;
  return clip(ends, inputTokens);
}

export function adviserOf(
  options: MemoryOptions & { waitMs: number },
  { shelf, writer, hasStore, reading }: Connections & { reading: Impatient },
  warnings: Warnings,
  signal: Scope['signal'],
): Adviser & Pick<Watcher, 'lessonsOn'> & { prepare(): Promise<void> } {
  const {
    maxTokens = defaultTokens,
    candidates,
    embedder = 'none',
    similarity,
    reflections,
    waitMs,
  } = options;
  const onFailure = warnings.of('embedder');
  const briefly = impatient('The embedder', waitMs / 2, onFailure, signal);
  const meanings =
    embedder === 'none'
      ? undefined
      : byMeaning(toEmbedder(embedder), shelf, { briefly, onFailure, scope: toScope({ signal }) });
  const watch = watching(writer, warnings.warn, signal);
  const statuses = candidates ? inUse : approved;
  const share = hasStore ? (options.holdout ?? 0) : 0;

  return {
    maxTokens,
    patienceMs: waitMs / 4,
    shadow: options.mode === 'shadow',
    holdout: share,
    async recall(whole, { holdout, ...limits }) {
      if (holdout > 0) watch();
      const input = searchedPart(whole);
      const found = await meanings?.of(input);
      const meaning = found && { ...found, similarity };
      return reading(async () =>
        recallLessons(await shelf.reader(), input, { ...limits, statuses, meaning, reflections }),
      );
    },
    async lessonsOn(tool, conversation) {
      const tied = (await reading(async () => lessonsOnTool(await shelf.reader(), tool, statuses))) ?? [];
      const exposures = tied.map((lesson) => exposureOf(conversation, lesson, share));
      return { lessons: tied.filter((_, at) => exposures[at]?.shown), exposures };
    },
    async prepare() {
      await shelf.reader().catch(warnings.of('store'));
      await meanings?.refresh();
    },
  };
}
