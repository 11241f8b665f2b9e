import type { Changes } from '../../core/proof.js';
import { clipped } from '../../core/text.js';
import { liftText } from '../../lessons/holdout/act-on.js';
import { wholePoints } from '../../platform/statistics/points.js';
import type { GateReport } from '../../prove/gate/index.js';
import type { Relapse } from '../../prove/relapses.js';
import type { ProveReport, Tested } from '../../prove/report.js';
import { accountView } from './account.js';
import { type Page, paragraphs } from './page.js';
import { decisionText } from './proof.js';
import { counted, listed, table } from './text.js';

type Proof = NonNullable<Tested['proof']>;

const order = ['helps', 'harms', 'no-effect', 'open', undefined];
const changes = (label: string, { pairs, fixed, broken }: Changes): string[] =>
  pairs > 0 ? [`${label}: fixed ${fixed} and broke ${broken} of ${pairs}.`] : [];

export function proveView(report: ProveReport, { width }: Page): string {
  const { way, placebo, recordedBy, readOnly } = report;
  const results = report.results
    .filter(({ lessons }) => lessons.length > 0)
    .toSorted((a, b) => order.indexOf(a.proof?.decision) - order.indexOf(b.proof?.decision));
  const tested = results.filter(({ proof }) => proof);
  const sections = [
    results.length === 0
      ? [
          'There is no lesson to test. `unrepeat learn` writes new ones, and --lessons tests a proven one again.',
        ]
      : [],
    tested.length > 0
      ? [
          way === 'replay'
            ? 'By replay: one recorded step, taken again with and without a lesson. Nothing was executed, so this shows a changed step, not a changed outcome.'
            : 'On tasks: one attempt at each, with and without a lesson.',
          'A lift is the change in success, in percentage points. Its 90% interval is valid whenever the test stops.',
          ...(recordedBy
            ? [`Your latest runs were made by ${recordedBy}. This says little about that model.`]
            : []),
        ]
      : [],
    ...tested.map((one) => entry(one, one.proof as Proof, width)),
    placebo?.pairs
      ? [
          `The placebo against nothing: ${liftText(placebo.lift)} on ${counted(placebo.pairs, 'pair')}. ${decisionText({ ...placebo, needed: null })}.`,
        ]
      : [],
    untested(
      results.filter(({ proof }) => !proof),
      report,
    ),
    backLines(report.back),
    readOnly ? ['Read only: no lesson was changed, and no result was stored.'] : [],
    unfinished(report),
  ];
  return [paragraphs(sections, width), accountView(report.spent)].filter(Boolean).join('\n\n');
}

function entry({ lessons, leftOut }: Tested, proof: Proof, width: number): string[] {
  const { lift, pairs, passed, needs, moments, mistakes, tokens, overPlacebo, way } = proof;
  const [only, ...others] = lessons;
  const name = only && others.length === 0 ? only.id : `All ${lessons.length} together`;
  const status = only?.was === only?.status ? `stays ${only?.status}` : `is now ${only?.status}`;
  const size = lessons.reduce((sum, lesson) => sum + lesson.tokens, 0);
  const details = [
    others.length === 0 ? clipped(only?.text ?? '', width - 6) : listed(lessons.map(({ id }) => id)),
    `Lift ${liftText(lift)}: of ${counted(pairs, way === 'replay' ? 'step' : 'task')}, ${passed.with} right with it and ${passed.without} without.`,
    overPlacebo && `Over the placebo: ${liftText(overPlacebo)}.`,
    proof.fixed.length > 0 && `Fixed ${proof.fixed.length}: ${listed(proof.fixed, 5)}.`,
    proof.broken.length > 0 && `Broke ${proof.broken.length}: ${listed(proof.broken, 5)}.`,
    ...(moments
      ? [...changes('At mistakes', moments.failed), ...changes('In passed runs', moments.passed)]
      : []),
    ...(needs.refusal.pairs > 0
      ? [...changes('Where an action is needed', needs.action), ...changes('Where none is', needs.refusal)]
      : []),
    mistakes &&
      `The failure that it should prevent: ${mistakes.without} without it, ${mistakes.with} with it.`,
    proof.unclear > 0 && `${counted(proof.unclear, 'pair')} could not be judged, and counted as a tie.`,
    tokens.without > 0
      ? `Tokens: ${tokens.with.toLocaleString('en-US')} a ${way === 'replay' ? 'step' : 'run'} with it, ${tokens.without.toLocaleString('en-US')} without.`
      : `Its words take about ${counted(size, 'token')}.`,
    leftOut > 0 && `Left out: ${counted(leftOut, 'task')} that it came from.`,
  ];
  const title = `${name}  ${decisionText(proof)}.${others.length === 0 ? ` It ${status}.` : ''}`;
  return [title, ...details.flatMap((line) => (line ? `  ${line}` : []))];
}

function untested(results: readonly Tested[], { way, errors }: ProveReport): string[] {
  const reasonOf = ({ leftOut, unjudged }: Tested): string => {
    if (errors > 0) return 'The job ended early, or nothing fits them';
    if (leftOut > 0)
      return way === 'replay'
        ? 'A lesson is not tested on the runs that it was written from, and no other run is known to have its mistake. Import newer runs, and prove before you learn again'
        : 'A lesson is not tested on the tasks that it was written from, and no other task fits. Name other tasks';
    if (unjudged) return 'Only a model could judge their steps. Add --evaluator-model';
    return way === 'replay'
      ? 'No recorded mistake or passed run fits them. Import more runs with outcomes, or name tasks'
      : 'No task has any of the words that trigger them. `unrepeat show ID` lists those';
  };
  return [...new Set(results.map(reasonOf))].map((reason) => {
    const ids = results.flatMap((one) => (reasonOf(one) === reason ? one.lessons.map(({ id }) => id) : []));
    return `Not tested: ${listed(ids)}. ${reason}.`;
  });
}

const backLines = (back: readonly Relapse[]): string[] =>
  back.map(({ name, type, reason }) => `Back: ${name} (${type}). ${reason}`);

function unfinished({
  errors,
  firstError,
  stopped,
}: Pick<ProveReport, 'errors' | 'firstError' | 'stopped'>): string[] {
  if (errors === 0) return [];
  return [
    stopped ? `Stopped: ${stopped}` : `${counted(errors, 'attempt')} got no result: ${firstError}`,
    'Progress is saved. Run the same command again to resume.',
  ];
}

export function gateView(report: GateReport, { width }: Page): string {
  const { types, back, way, allow, lessons, errors } = report;
  const rows = types.map(({ type, name, failures, tried, repeated, otherwiseWrong }) => [
    clipped(name, width - 48),
    `${tried} of ${failures}`,
    `${repeated.length}`,
    `${otherwiseWrong.length}`,
    back.some((one) => one.type === type) ? 'BACK' : '',
  ]);
  const again = types.flatMap(({ name, repeated }) =>
    repeated.length > 0 ? `${clipped(name, 50)}: ${listed(repeated)}` : [],
  );
  return [
    paragraphs(
      [
        [
          `${way === 'replay' ? 'By replay' : 'On tasks'}, with ${counted(lessons, 'lesson')} in use. A type is back when over ${wholePoints(allow)}% of its failures ${way === 'replay' ? 'go wrong again' : 'repeat'}.`,
        ],
      ],
      width,
    ),
    table([['Type', 'Tried', 'Repeated', 'Otherwise wrong', ''], ...rows]),
    paragraphs(
      [again, back.length + errors === 0 ? ['No type is back.'] : backLines(back), unfinished(report)],
      width,
    ),
    accountView(report.spent),
  ]
    .filter(Boolean)
    .join('\n\n');
}
