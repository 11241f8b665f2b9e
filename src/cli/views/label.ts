import type { JudgeAgreement } from '../../browse/judge-agreement.js';
import type { ShownRun } from '../../browse/show-run.js';
import { clipped } from '../../core/text.js';
import { requestOf } from '../../learn/examine/run.js';
import { type Page, paragraphs } from './page.js';
import { creditOf, shortId, verdictText } from './runs.js';
import { counted, rate } from './text.js';
import { titleOf } from './trajectory.js';

interface Labelling {
  picked: readonly ShownRun[];
  labelled: readonly ShownRun[];
  agreement: readonly JudgeAgreement[];
}

/** A run that is only picked comes with its request and not its verdict, which would sway the label. */
export function labelView({ picked, labelled, agreement }: Labelling, { width }: Page): string {
  const rows = [
    ...picked.map(
      (run) =>
        `${nameOf(run)}  ${clipped(requestOf(run.trajectory), Math.max(20, width - nameOf(run).length - 2))}`,
    ),
    ...labelled.map((run) => {
      const [fault] = run.faults;
      const where = fault ? ` Step ${fault.step}: ${fault.typeName ?? 'no type'} (${creditOf(fault)}).` : '';
      return `${nameOf(run)}: ${verdictText(run.verdict)}.${where}`;
    }),
  ];
  const sections = [rows.length > 0 ? rows : ['No run was labelled.'], agreementLines(agreement)];
  return paragraphs(sections, width);
}

const nameOf = (run: ShownRun): string =>
  shortId(run.id) + ((run.trajectory.task.id ?? run.source.id) === undefined ? '' : `  ${titleOf(run)}`);

function agreementLines(agreements: readonly JudgeAgreement[]): string[] {
  if (agreements.length === 0)
    return ['No model has judged a run that a person labelled, so there is no agreement to measure yet.'];
  return agreements.flatMap(({ model, runs, agreed, kappa, missedFailures, falseAlarms }) => [
    `${clipped(model, 60)} agrees with people on ${rate(agreed, runs)}.`,
    kappa === null
      ? '  Kappa needs both passes and failures.'
      : `  Kappa is ${kappa.toFixed(2)}, where 0 is chance and 1 is full agreement.`,
    `  It passed ${counted(missedFailures, 'run')} that people failed, and failed ${falseAlarms} that they passed.`,
  ]);
}
