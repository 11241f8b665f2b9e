import { approved, inUse } from '../../core/lesson.js';
import { type Scope, toScope } from '../../core/scope.js';
import type { Store } from '../../core/store.js';
import { recallExamples, tokensPerExample } from '../../lessons/examples/index.js';
import { exposureOf } from '../../lessons/holdout/exposure.js';
import { watching } from '../../lessons/holdout/watch.js';
import { defaultTokens, recallLessons } from '../../lessons/recall/index.js';
import { lessonsOnTool } from '../../lessons/recall/on-tool.js';
import { toEmbedder } from '../../platform/models/embedding/index.js';
import { clip } from '../../platform/models/fit.js';
import type { Adviser } from '../conversation/advise.js';
import { deadlineFor, type WithinDeadline } from '../conversation/deadline.js';
import type { Watcher } from '../watch/attached.js';
import { type ByMeaning, byMeaning } from './by-meaning.js';
import type { Connections } from './connections.js';
import type { MemoryOptions } from './options.js';
import { servedChecks } from './served-checks.js';
import type { Warnings } from './warnings.js';

/** Of a long message, the start and the end are searched. */
const inputTokens = 500;

export function searchedPart(whole: string): string {
  const ends = whole.length > 20_000 ? `${whole.slice(0, 10_000)} ${whole.slice(-10_000)}` : whole;
  return clip(ends, inputTokens);
}

type Options = MemoryOptions & { waitMs: number };

export type MemoryAdviser = Adviser &
  Pick<Watcher, 'lessonsOn' | 'checks' | 'exposureOf'> & { prepare(): Promise<void> };

export function adviserOf(
  options: Options,
  { lessonStore, reader, writer, hasStore, reading }: Connections & { reading: WithinDeadline },
  warnings: Warnings,
  signal: Scope['signal'],
): MemoryAdviser {
  const { similarity, reflections, waitMs, examples: count = 0, redact } = options;
  const { maxTokens = defaultTokens + count * tokensPerExample } = options;
  const meanings = meaningsOf(options, lessonStore, warnings, signal);
  const watch = watching(writer, warnings.warn, signal);
  const statuses = options.candidates ? inUse : approved;
  const share = hasStore ? (options.holdout ?? 0) : 0;
  const shadow = options.mode === 'shadow';
  const read = <Result>(ask: (store: Store) => Promise<Result>): Promise<Result | undefined> =>
    reading(async () => ask(await lessonStore.reader()));
  const patienceMs = waitMs / 4;
  const examples: Adviser['examples'] = (input, room) =>
    reading(async () => {
      const found = await recallExamples(await reader(), input, {
        count,
        maxTokens: room,
        redact,
        patienceMs,
      });
      return found?.text;
    });

  return {
    maxTokens,
    patienceMs,
    shadow,
    holdout: share,
    async recall(whole, { holdout, ...limits }) {
      if (holdout > 0) watch();
      const input = searchedPart(whole);
      const found = await meanings?.of(input);
      const meaning = found && { ...found, similarity };
      return read((store) => recallLessons(store, input, { statuses, ...limits, meaning, reflections }));
    },
    examples: count > 0 ? examples : undefined,
    async lessonsOn(tool, conversation) {
      const tied = (await read((store) => lessonsOnTool(store, tool, statuses))) ?? [];
      const exposures = tied.map((lesson) => exposureOf(conversation, lesson, share));
      return { lessons: tied.filter((_, at) => exposures[at]?.shown), exposures };
    },
    checks: servedChecks(() => read(({ lessons }) => lessons.list(statuses))),
    exposureOf(lesson, conversation) {
      if (shadow) return exposureOf('', { ...lesson, pinned: false }, 1);
      if (share > 0) watch();
      // With no conversation nothing is recorded, so nothing may be withheld.
      return exposureOf(conversation ?? '', lesson, conversation === undefined ? 0 : share);
    },
    async prepare() {
      await lessonStore.reader().catch(warnings.of('store'));
      await meanings?.refresh();
    },
  };
}

function meaningsOf(
  { embedder = 'none', waitMs }: Options,
  lessonStore: Connections['lessonStore'],
  warnings: Warnings,
  signal: Scope['signal'],
): ByMeaning | undefined {
  if (embedder === 'none') return undefined;
  const onFailure = warnings.of('embedder');
  const withinDeadline = deadlineFor('The embedder', waitMs / 2, onFailure, signal);
  return byMeaning(toEmbedder(embedder), lessonStore, {
    withinDeadline,
    onFailure,
    scope: toScope({ signal }),
  });
}
