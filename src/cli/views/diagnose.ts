import type { DecisiveFault } from '../../browse/decisive-faults.js';
import { clipped } from '../../core/text.js';
import type { ModelWork } from '../../learn/report/fields.js';
import type { Skipped } from '../../traces/format.js';
import { unread } from './learn.js';
import { modelWork } from './model-work.js';
import { type Page, paragraphs } from './page.js';
import { creditOf, quoteLines, runName, shortId } from './runs.js';
import { counted } from './text.js';

type Options = Page & { skipped?: Skipped[]; work?: ModelWork };

/** Each failure, and each run with no verdict that has a fault. The sums come last, where they stay on the screen. */
export function diagnoseView(
  diagnoses: readonly DecisiveFault[],
  { width, skipped = [], work = {} }: Options,
): string {
  const { model } = work;
  const runs = diagnoses.filter(({ isSubAgent }) => !isSubAgent);
  const failed = runs.filter(({ passed }) => passed === false);
  const unjudged = runs.length - failed.length;
  const shown = diagnoses.filter(({ passed, step }) => passed === false || step !== null);
  const subAgents = shown.filter(({ isSubAgent }) => isSubAgent).length;
  const having = (key: 'step' | 'type'): number => failed.filter((one) => one[key] !== null).length;
  const sums = [
    failed.length > 0
      ? `${counted(failed.length, 'failed run')}: ${having('step')} traced to a step, ${having('type')} with a type.`
      : 'No run failed.',
    unjudged > 0 &&
      `${counted(unjudged, 'run')} with no verdict: ${shown.length - subAgents - failed.length} with a suspected fault.`,
    subAgents > 0 && `Also listed: ${counted(subAgents, 'sub-agent')}.`,
    model === undefined || work.estimate ? 'No model used.' : `Read by ${model}.`,
  ];
  return paragraphs(
    [shown.flatMap(entry), unread(skipped), modelWork(work), [sums.filter(Boolean).join(' ')]],
    width,
  );
}

function entry(fault: DecisiveFault): string[] {
  const { trajectory, step, speaker, typeName, reason, author, carriedFrom, passed, judge } = fault;
  const marks = [
    fault.isSubAgent && 'sub-agent',
    passed === null ? 'no verdict' : judge === 'model' && "failed in a model's opinion",
    author && author !== 'code' && creditOf({ author, carriedFrom: carriedFrom ?? undefined }),
  ].filter(Boolean);
  const name = `${shortId(trajectory)}${fault.task === null && fault.sourceId === null ? '' : `  ${runName(fault)}`}`;
  const place =
    step === null ? ': unexplained' : ` step ${step}${speaker ? `, ${clipped(speaker, 40)}` : ''}`;
  const why =
    step === null
      ? []
      : [`${typeName ?? 'No type fits'}.`, clipped(reason ?? '', 600), ...quoteLines(fault.quotes)];
  return [
    `${name}${place}${marks.length > 0 ? ` (${marks.join('; ')})` : ''}`,
    ...why.filter(Boolean).map((line) => `   ${line}`),
  ];
}
