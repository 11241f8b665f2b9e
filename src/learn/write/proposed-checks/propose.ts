import { fingerprint } from '../../../core/json.js';
import type { LessonDraft } from '../../../core/lesson.js';
import { unique, uniqueBy } from '../../../core/lists.js';
import { within } from '../../../core/scope.js';
import type { StoredTrace } from '../../../core/store.js';
import type { FailureType } from '../../../core/taxonomy.js';
import { clipped, wholeSentences } from '../../../core/text.js';
import { askOnce } from '../../../platform/models/ask.js';
import { clip, withNote } from '../../../platform/models/fit.js';
import { quoted } from '../../../platform/models/transcript.js';
import { copiedFrom } from '../../common-text/copied.js';
import type { ModelContext } from '../../model/context.js';
import { isInPrompt } from '../../model/whole-run.js';
import { type Admission, checkOf, type Tested, tested } from './admit.js';
import { type CheckMaterial, checkMaterialIn } from './material.js';
import { checksAnswer, checksRequest, leastContext, type ProposedCheck } from './request.js';

/** The type of a check that enforces the prompt, and prevents no cause that was found. */
export const promptRule: FailureType = {
  id: 'breaks-the-prompt',
  name: 'Breaks a rule of its prompt',
  definition: 'A call goes against a rule that the agent was given, as a check can compute.',
  author: 'model',
};

export interface ProposedChecks {
  basis: string;
  /** Each has passed its back-test. */
  lessons: { id: string; draft: LessonDraft }[];
}

const mostComplaintTokens = 5000;

/** Asks for checks, unless that was done for this prompt and these causes. One that fails its test is sent back once. */
export async function proposeChecks(
  tools: readonly string[],
  context: ModelContext,
): Promise<ProposedChecks | null> {
  const { store, models } = context;
  const model = models('reflector');
  const material = model.contextSize < leastContext ? undefined : await checkMaterialIn(store);
  const done = (await store.taxonomy.types()).find(({ id }) => id === promptRule.id)?.checkedAt;
  if (!material || material.basis === done) return null;
  const scope = within(context.scope, 'checks');
  let admission = await admissionFor(material, tools, context);
  const request = checksRequest(model, material);

  const first = await askOnce(model, checksAnswer, request, scope);
  let results = 'value' in first ? await tested(first.value.checks, admission) : [];
  const failed = results.filter(({ refusal }) => refusal !== undefined);
  if (failed.length > 0 || !('value' in first)) {
    const note =
      'value' in first ? complaint(failed) : `An earlier reply could not be used. ${first.problem}`;
    const again = { ...request, messages: withNote(request.messages, note) };
    const second = await askOnce(model, checksAnswer, again, within(scope, 'again'));
    if ('value' in second) {
      admission = await admissionFor(
        material,
        tools,
        context,
        failed.flatMap(({ shown = [] }) => shown),
      );
      const admitted = results.filter(({ refusal }) => refusal === undefined);
      results = [...admitted, ...(await tested(second.value.checks, admission))];
    } else scope.emit({ type: 'item_dropped', item: 'the checks', reason: second.problem });
  }
  const lessons = results
    .filter(({ refusal }) => refusal === undefined)
    .map(({ proposed }) => lessonOf(proposed, material, admission));
  for (const { proposed, refusal: reason } of results)
    if (reason)
      scope.emit({ type: 'item_dropped', item: `a check for "${typeOf(proposed, material).name}"`, reason });
  return { basis: material.basis, lessons: uniqueBy(lessons, ({ id }) => id) };
}

/** A check is screened against every run that the model has seen a part of. */
async function admissionFor(
  { usual, shapes, causes }: CheckMaterial,
  tools: readonly string[],
  { store, commonText }: ModelContext,
  alsoShown: readonly StoredTrace[] = [],
): Promise<Admission> {
  const failures = causes.flatMap(({ cases }) => cases).map(({ trace }) => trace);
  const evidence = uniqueBy(
    [usual, ...failures, ...shapes.map(({ trace }) => trace), ...alsoShown],
    ({ id }) => id,
  );
  const offered = (usual.trajectory.tools ?? []).map(({ name }) => name);
  return {
    store,
    tools: [...tools, ...offered],
    sources: unique(failures.map(({ taskKey }) => taskKey)),
    copiedIn: copiedFrom(evidence, await commonText(evidence)),
  };
}

function complaint(failed: readonly Tested[]): string {
  const reports = failed.map(({ proposed, refusal, detail = '' }) =>
    [JSON.stringify(proposed), refusal, clip(detail, mostComplaintTokens / failed.length)].join('\n'),
  );
  return `These of your checks failed their test. The others were kept, so do not repeat them. Give again those of these that you can mend without fitting them to single cases, and leave out the rest.\n${quoted('failed checks', reports.join('\n\n'))}`;
}

const typeOf = ({ cause }: ProposedCheck, { causes }: CheckMaterial): FailureType =>
  causes[(cause ?? 0) - 1]?.type ?? promptRule;

function lessonOf(
  proposed: ProposedCheck,
  material: CheckMaterial,
  { sources, copiedIn }: Admission,
): ProposedChecks['lessons'][number] {
  const check = checkOf(proposed);
  const cases = material.causes[(proposed.cause ?? 0) - 1]?.cases ?? [];
  const line = clipped(proposed.quote, 400);
  const isQuoted = line.length >= 20 && isInPrompt(line, [material.usual]) && copiedIn(line).length === 0;
  const draft: LessonDraft = {
    when: check.tool ? `calling ${check.tool}` : 'you end your turn',
    rule: wholeSentences(proposed.rule, 500),
    check,
    quote: isQuoted ? { line, stance: 'enforces' } : undefined,
    type: typeOf(proposed, material).id,
    tools: check.tool ? [check.tool] : [],
    evidence: cases.map(({ trace, step }) => ({ trajectory: trace.id, step })),
    sources,
    author: 'model',
    status: 'candidate',
  };
  return { id: fingerprint(['check', check.tool, check.stopWhen.replace(/\s+/g, '')], 8), draft };
}
