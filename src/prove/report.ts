import { type LessonStatus, lessonText } from '../core/lesson.js';
import { unique } from '../core/lists.js';
import type { PairedProof } from '../core/proof.js';
import { readTaxonomy } from '../learn/taxonomy/index.js';
import { isSameModel, latestRuns } from '../lessons/holdout/set-up.js';
import type { Spending } from '../platform/jobs/in-job.js';
import { estimateTokens } from '../platform/models/fit.js';
import { control, type Findings, placebo } from './operation.js';
import { decisionsOf, PairedExperiment } from './paired.js';
import { type Figures, figuresOf } from './proof-of.js';
import { type ShownProof, shownProof } from './proofs.js';
import { type Relapse, relapses } from './relapses.js';
import type { Attempts } from './tasks/attempts.js';
import type { ProofContext } from './tasks/on-tasks.js';
import { type Arm, hasPlacebo, proofKey } from './units.js';

export interface Tested extends Pick<Arm, 'leftOut' | 'unjudged'> {
  /** One, or a set. `tokens` is the size of its words. */
  lessons: {
    id: string;
    text: string;
    type?: string;
    tokens: number;
    was: LessonStatus;
    status: LessonStatus;
  }[];
  /** Absent where no task or moment fitted it. */
  proof?: Extract<ShownProof, { pairs: number }>;
}

export interface ProveReport extends Spending {
  way: PairedProof['way'];
  results: Tested[];
  /** The placebo against nothing, on every case that any lesson used. */
  placebo?: Pick<Figures, 'decision' | 'lift' | 'pairs' | 'passed' | 'fixed' | 'broken'>;
  back: Relapse[];
  /** For a replay: the model that made the agent's latest runs, where another one was tested. */
  recordedBy?: string;
  readOnly: boolean;
  /** Attempts with no result, because of an outage, a cap or a stop. Their pairs are left out. */
  errors: number;
  firstError?: string;
  stopped?: string;
}

export async function reportOf(
  arms: readonly Arm[],
  findings: Findings,
  attempts: Attempts,
  proofContext: ProofContext,
) {
  const { store, job, settings } = proofContext;
  const statuses = new Map((await store.lessons.list()).map(({ id, status }) => [id, status]));
  const results: Tested[] = [];
  for (const { id, lessons, leftOut, unjudged } of arms) {
    const proof = (await job.journal.read(proofKey(id)))?.value as PairedProof | undefined;
    const shown = lessons.map((lesson) => {
      const text = lessonText(lesson);
      const was = lesson.status;
      const status = statuses.get(lesson.id) ?? was;
      return { id: lesson.id, text, type: lesson.type, tokens: estimateTokens(text), was, status };
    });
    results.push({
      lessons: shown,
      leftOut,
      unjudged,
      proof: proof && (shownProof(proof) as Tested['proof']),
    });
  }
  const tested = results.flatMap(({ proof }) => proof?.models ?? []);
  const recorded =
    settings.tasks === undefined ? (await latestRuns(store)).flatMap(({ model }) => model ?? []) : [];
  const isSame = recorded.some((one) => tested.some((other) => isSameModel(one, other)));
  return {
    results,
    placebo: hasPlacebo(arms, settings) ? await placeboOf(findings, attempts, proofContext) : undefined,
    back: await relapses(results, proofContext),
    recordedBy: isSame || tested.length === 0 ? undefined : recorded[0],
    readOnly: Boolean(settings.readOnly),
    errors: findings.errors.length,
    firstError: findings.errors[0]?.error,
  };
}

async function placeboOf({ conclusions }: Findings, attempts: Attempts, { store }: ProofContext) {
  const all = [];
  for (const id of unique(conclusions.flatMap(({ cases }) => cases))) {
    const side = (arm: string) => attempts.read({ arm, case: id });
    all.push({ with: await side(placebo), without: await side(control) });
  }
  const [decision = 'open'] = decisionsOf([all.reduce((sum, pair) => sum.add(pair), new PairedExperiment())]);
  const { lift, pairs, passed, fixed, broken } = figuresOf(
    [],
    all,
    { decision, among: 1 },
    await readTaxonomy(store),
  );
  return { decision, lift, pairs, passed, fixed, broken };
}
