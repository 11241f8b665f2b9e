import type { Outcomes } from '../../learn/diagnose/weighing.js';
import type { LearnReport } from '../../learn/report/fields.js';
import { wholePoints } from '../../platform/statistics/points.js';
import { counted } from './text.js';

/** The head of the `learn` report: what was read, who judged it, and how much is explained. */
export function overview(report: LearnReport): string[] {
  const { failures, passes, unknown, comparedWithReference, comparedWithPass, verdictsBy } = report;
  const outcomes = `${passes} passed, ${failures} failed${unknown > 0 ? `, ${unknown} with no verdict` : ''}`;
  const isJudged = verdictsBy.model.failed + verdictsBy.model.passed > 0;
  return [
    `${counted(report.trajectories, 'run')} of ${counted(report.tasks, 'task')}: ${outcomes}. ${modelUse(report)}`,
    report.unmatchedOutcomes > 0 &&
      `${counted(report.unmatchedOutcomes, 'reported outcome')} matched no run. An outcome waits for a run with the same id, under the same agent.`,
    report.stopped !== undefined && 'The model stopped early, so these results are incomplete.',
    opinions(verdictsBy.model, 'A model gave'),
    opinions(verdictsBy.person, 'A person gave'),
    comparedWithReference > 0
      ? `Read the answer key: ${counted(comparedWithReference, 'run')} compared with the task's reference.`
      : failures + passes > 0 && 'No answer key was read.',
    comparedWithPass > 0 &&
      `${counted(comparedWithPass, 'run')} compared with a passed run of the same task.`,
    ...(failures > 0 ? coverage(report) : []),
    ...reading(report),
    passes > 0 &&
      report.labels.code + report.passesFlagged > 0 &&
      !isJudged &&
      `The detectors would also flag ${report.passesFlagged} of ${passes} passed runs.`,
    unknown > 0 &&
      !isJudged &&
      `The detectors flag ${report.unknownFlagged} of the ${counted(unknown, 'run')} with no verdict.`,
  ].filter((line) => line !== false);
}

function modelUse({ model, modelCalls, read, estimate }: LearnReport): string {
  if (model === undefined || estimate) return 'No model used.';
  const work = read ? `read ${counted(read, 'run')} in` : 'took';
  return `${model} ${work} ${counted(modelCalls, 'call')}.`;
}

/** How far the causes can be trusted to be all of them. */
function reading({
  model,
  estimate,
  failures,
  unknown,
  unread,
  labels,
  comparedWithReference,
  waiting,
}: LearnReport): string[] {
  if (waiting) return ['Some batch requests have no reply yet, so these results are incomplete.'];
  const isRead = (model !== undefined && !estimate) || labels.model > 0;
  if (isRead)
    return unread > 0
      ? [
          `${unread} of the failures have not been read by a model. Run the command again to read more, or raise --read.`,
        ]
      : [];
  if (estimate || comparedWithReference > 0 || failures + unknown === 0) return [];
  return [
    'Built-in detectors can see what happened in a run, but the causes need a model. Use the strongest that you can: --model openai:NAME, anthropic:NAME or google:NAME with its API key, or --model batch:FOLDER to write the requests to files.',
  ];
}

function opinions({ passed, failed }: Outcomes, who: string): string | false {
  return (
    passed + failed > 0 && `${who} ${passed + failed} of the verdicts: ${passed} passed, ${failed} failed.`
  );
}

function coverage({ failures, diagnosed, citingCall, labels, unexplained }: LearnReport): string[] {
  const percent = wholePoints(unexplained.share) || 'under 1';
  const rest = unexplained.count > 0 ? `; ${unexplained.count} unexplained (${percent}%)` : '';
  const typed = `${diagnosed} of ${failures} failures have a type`;
  if (labels.code === diagnosed)
    return [`${typed}${diagnosed > 0 ? `, ${citingCall} of them at a faulty call` : ''}${rest}.`];
  const carried = labels.carried > 0 ? ` (${labels.carried} carried over from similar runs)` : '';
  const authors = [
    labels.code > 0 && `${labels.code} by code`,
    labels.model > 0 && `${labels.model} by a model${carried}`,
    labels.person > 0 && `${labels.person} by a person`,
  ];
  return [`${typed}${rest}.`, `Labelled: ${authors.filter(Boolean).join(', ')}.`];
}
