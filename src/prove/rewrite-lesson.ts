import { UnrepeatError, UsageError } from '../core/errors.js';
import { type Lesson, lessonText } from '../core/lesson.js';
import type { Breakage, PairedProof } from '../core/proof.js';
import { type Scope, toScope } from '../core/scope.js';
import type { Store, StoredTrace } from '../core/store.js';
import { mentions } from '../core/text.js';
import { numbered } from '../core/trial.js';
import { copiedFrom } from '../learn/common-text/copied.js';
import { commonTextIn } from '../learn/common-text/index.js';
import { quarantined } from '../learn/write/quarantine.js';
import { findLesson } from '../lessons/find.js';
import { inJob } from '../platform/jobs/in-job.js';
import { jobModels, type ModelSettings, modelIdentity } from '../platform/jobs/job-models.js';
import { listProofs } from './proofs.js';
import { rewrite } from './rewrite.js';

/** A model rewords a lesson from the tasks that it broke. The new version is a candidate, which has to earn its place again. */
export async function rewriteLesson(
  store: Store,
  text: string,
  settings: ModelSettings,
  scope: Partial<Scope> = {},
): Promise<Lesson> {
  const lesson = await findLesson(store, text);
  if (lesson.status === 'proven' || lesson.pinned)
    throw new UsageError(
      `Lesson ${lesson.id} is ${lesson.pinned ? 'pinned' : 'proven'}. To change its words, use \`lessons edit\`.`,
    );
  const failed = (await listProofs(store)).filter(
    ({ way, lessons, stale }) =>
      way !== 'live' && lessons.length === 1 && lessons[0]?.id === lesson.id && !stale.includes('words'),
  ) as Pick<PairedProof, 'id' | 'breakages'>[];
  const breakages = failed.toReversed().flatMap((proof) => proof.breakages);
  if (breakages.length === 0)
    throw new UsageError(
      `A rewrite needs tasks that lesson ${lesson.id} broke, and no test has found any. Test it with \`unrepeat prove --lessons ${lesson.id} --model MODEL\`.`,
    );

  const job = await store.jobs.open(
    'rewrite',
    { id: lesson.id, version: lesson.version, ...modelIdentity(settings) },
    { fresh: true },
  );
  const { when, rule } = await inJob(job, toScope(scope), async (inner) => ({
    errors: 0,
    ...(await rewrite(jobModels(job, settings)('reflector'), lesson, breakages, inner)),
  }));
  // The old example may be what misled the agent, and nothing has checked it against the new rule.
  const words = { when: when || undefined, rule, example: undefined };
  const problem = await problemWith(store, lessonText(words), lesson, breakages);
  if (problem)
    throw new UnrepeatError(`${problem} Nothing was changed. Try another model, or \`lessons edit\`.`);
  const { status, reason } = quarantined({ ...lesson, ...words, status: 'candidate', reason: undefined });
  const rewrittenFrom = [...(lesson.rewrittenFrom ?? []), ...failed.map(({ id }) => id)];
  return store.lessons.edit(lesson, {
    ...words,
    quote: undefined,
    status,
    reason,
    rewrittenFrom,
    author: 'model',
  });
}

async function problemWith(
  store: Store,
  text: string,
  old: Lesson,
  breakages: readonly Breakage[],
): Promise<string | undefined> {
  if (text === lessonText({ ...old, example: undefined })) return 'The model gave the same words again.';
  const traces = breakages.map(({ input, with: wrong, without }, at): StoredTrace => {
    const steps = numbered([{ role: 'assistant', text: `${without}\n${wrong}` }]);
    return {
      id: `breakage ${at}`,
      taskKey: '',
      source: { format: 'unrepeat' },
      trajectory: { task: { input }, steps, output: without },
    };
  });
  const copied = copiedFrom(traces, await commonTextIn(store)(traces))(text);
  const leaks = copied.some((token) => !mentions(lessonText(old), token.text));
  return leaks
    ? "The model's words hold an identifier, a name or a user's own words from a task."
    : undefined;
}
