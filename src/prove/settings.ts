import type { Lesson } from '../core/lesson.js';
import type { ToolSchema } from '../core/message.js';
import type { Store } from '../core/store.js';
import { taskIdentity } from '../lab/run/index.js';
import type { TaskSettings } from '../lab/run/settings.js';
import type { Effects } from '../learn/examine/tool-guide.js';
import { findLesson } from '../lessons/find.js';
import { type ModelSettings, modelIdentity } from '../platform/jobs/job-models.js';
import type { Placement } from '../platform/jobs/operation.js';

export interface ProveSettings extends Partial<TaskSettings>, ModelSettings, Placement {
  /** Ids, or their starts. The default is every candidate and active lesson, and those whose proof is stale. */
  lessons?: readonly string[];
  /** Tests them as one set. */
  together?: boolean;
  /** A lesson then also has to beat advice that says nothing. A replay of mistakes alone always has it. */
  placebo?: boolean;
  /** The most for each lesson. */
  pairs?: number;
  /** Changes no lesson, and keeps no proof. */
  readOnly?: boolean;
  /** For a replay: the system prompt and the tools, in place of the recorded ones. */
  instructions?: string;
  tools?: readonly ToolSchema[];
  effects?: Effects;
  temperature?: number;
  /** Of the lessons. A job that was begun with another is not resumed. @internal */
  wording?: string;
}

export const defaultPairs = 250;

export function namedLessons(store: Store, { lessons = [] }: ProveSettings): Promise<Lesson[]> {
  return Promise.all(lessons.map((text) => findLesson(store, text)));
}

/** What makes two jobs the same. Caps and concurrency are left out, so that changing one resumes. */
export function identityOf(settings: ProveSettings) {
  const {
    tasks,
    lessons,
    together,
    placebo,
    pairs = defaultPairs,
    instructions,
    tools,
    effects,
    temperature,
  } = settings;
  return {
    ...(tasks !== undefined && taskIdentity({ ...settings, tasks })),
    limit: settings.limit,
    wording: settings.wording,
    lessons,
    together,
    placebo,
    pairs,
    instructions,
    tools,
    effects,
    temperature,
    ...modelIdentity(settings),
  };
}
