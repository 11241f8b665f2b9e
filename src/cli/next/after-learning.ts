import type { LearnReport } from '../../learn/report/fields.js';
import type { NextStep } from '../command.js';
import { isCause } from '../views/learn-causes.js';
import { shortId } from '../views/runs.js';
import { forRealStep, hasKey, modelStep, type NamedModel } from './model.js';
import type { Situation } from './situation.js';
import { browseStep, deliverStep, hooksStep, reviewStep } from './steps.js';

/** The first that fits, from what holds the user back most. A job that stopped says itself how to resume. */
export function afterLearning(
  report: LearnReport,
  situation: Situation,
  flags: NamedModel,
): NextStep | undefined {
  if (report.stopped || report.waiting) return undefined;
  if (report.estimate) return forRealStep(flags, report.estimate.cost);
  const causes = causesStep(report);
  return (
    hooksStep(situation) ??
    (report.unexplained.share > 0.5 ? causes : undefined) ??
    reviewStep(situation) ??
    deliverStep(situation) ??
    outcomesStep(report) ??
    causes ??
    verdictStep(report) ??
    browseStep
  );
}

function causesStep({ model, failures, types }: LearnReport): NextStep | undefined {
  if (model !== undefined || failures === 0 || types.some(isCause)) return undefined;
  return modelStep('learn', 'read the failed runs and find their causes');
}

function outcomesStep({ model, failures, passes, corrections }: LearnReport): NextStep | undefined {
  if (model !== undefined || failures + passes > 0) return undefined;
  if (corrections) return modelStep('learn', 'find rules in what you told your coding agent');
  if (hasKey()) return modelStep('learn', 'judge the runs, since none has a verdict');
  return {
    purpose:
      'No run has a verdict. --pass-if and --outcomes take verdicts that you have, and --model has a model judge. Or, next, mark a few runs as passed or failed yourself:',
    command: ['label'],
  };
}

function verdictStep({
  toSettle: [doubted],
  verdictsBy: { model, person },
}: LearnReport): NextStep | undefined {
  if (doubted)
    return {
      purpose: 'Next, check a failure in which the agent seems right, and give your own verdict:',
      command: ['label', shortId(doubted.trajectory)],
    };
  if (model.failed + model.passed === 0 || person.failed + person.passed > 0) return undefined;
  return {
    purpose: "Next, label a few runs yourself, to see how far the model's verdicts can be trusted:",
    command: ['label'],
  };
}
