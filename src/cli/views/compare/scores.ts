import type { CompareReport } from '../../../lab/compare/report.js';
import { methods as known } from '../../../lab/methods/index.js';
import { agreementKinds, agreementNote, agreementTitle, shareText } from '../agreement.js';
import { counted, whole } from '../text.js';
import { none, rateText } from './figures.js';
import type { Section } from './section.js';

export function scores(report: CompareReport): Section {
  const { methods, settings } = report;
  const learns = methods.some(({ transfer }) => transfer);
  const steered = methods.filter(({ oracle }) => oracle).map(({ name }) => name);
  return {
    title: 'Tasks passed, with 95% intervals',
    header: ['method', 'first attempt', ...(learns ? ['transfer'] : []), 'after retries', 'tokens per task'],
    rows: methods.map(({ name, firstAttempt, transfer, byTrial, final, tokensPerTask }) => [
      name,
      rateText(firstAttempt),
      ...(learns ? [rateText(transfer)] : []),
      byTrial.length > 1 ? rateText(final) : none,
      tokensPerTask > 0 ? whole(tokensPerTask) : none,
    ]),
    notes: [
      learns && 'Transfer is one attempt at a new task, with lessons from other tasks.',
      steered.length > 0 &&
        `An oracle steered the retries of ${steered.join(', ')}: the check knew the answers, and said when to stop.`,
      settings.repeats > 1 && `A task counts once, as the mean of its ${settings.repeats} repeats.`,
      ...sameness(report),
      ...methods.map(
        ({ name, unknown }) =>
          unknown > 0 &&
          `The judge gave no verdict on ${counted(unknown, 'result')} of ${name}. Those do not count as passes.`,
      ),
    ],
  };
}

function sameness({ methods, counted: tasks }: CompareReport): string[] {
  const each = (kind: 'firstAttempt' | 'throughout'): string =>
    methods.map(({ name, identicalRepeats }) => `${identicalRepeats?.[kind]} with ${name}`).join(', ');
  if (!methods.some(({ identicalRepeats }) => identicalRepeats?.firstAttempt)) return [];
  return [
    `Tasks whose repeats were identical in the first attempt, of ${tasks}: ${each('firstAttempt')}.`,
    `In every attempt: ${each('throughout')}. Identical repeats add nothing: raise --temperature, or use more tasks.`,
  ];
}

export function byTrial({ methods }: CompareReport): Section {
  const retrying = methods.filter((method) => method.byTrial.length > 1);
  const most = Math.max(0, ...retrying.map((method) => method.byTrial.length));
  return {
    title: 'Cumulative, by attempt',
    header: ['attempt', ...retrying.flatMap(({ name }) => [name, 'tokens'])],
    rows: Array.from({ length: most }, (_, at) => [
      `${at + 1}`,
      ...retrying.flatMap((method) => {
        const point = method.byTrial[at] ?? method.byTrial.at(-1);
        return [rateText(point), point?.tokens ? whole(point.tokens) : none];
      }),
    ]),
    notes: [
      retrying.some(({ agreement }) => agreement) &&
        'Each row is the hidden grade of what would have been handed in then, so it can fall.',
    ],
  };
}

export function errorReductions({ methods }: CompareReport): Section {
  const rows = methods.flatMap(({ name, errorReduction: found }) =>
    found
      ? [
          [
            name,
            `${found.retries}`,
            rateText({ ...found, passed: found.removed, tasks: found.errors }),
            `${found.introduced}`,
          ],
        ]
      : [],
  );
  return {
    title: 'Errors after the first retry',
    header: ['method', 'retries', 'removed', 'introduced'],
    rows,
    notes: [
      rows.length > 0 && 'An error is a type that the detectors find, or a named constraint that is not met.',
    ],
  };
}

/** A method that judges itself never asks the check, so its verdicts get a table of their own. */
export function agreements({ methods }: CompareReport): Section[] {
  const section = (title: string, note: string, isOwn: boolean): Section => {
    const rows = methods.flatMap(({ name, agreement }) =>
      agreement && judgesItself(name) === isOwn
        ? [[name, ...agreementKinds.map(([kind]) => shareText(agreement[kind])), `${agreement.unknown}`]]
        : [],
    );
    const header = ['method', ...agreementKinds.map(([, name, meaning]) => `${name}: ${meaning}`), 'unknown'];
    return { title, header, rows, notes: [rows.length > 0 && note] };
  };
  return [
    section(agreementTitle, agreementNote, false),
    section(
      "A method's opinion of its last draft against the grade",
      'No check steered these: "passed" is the method\'s own approval. TP + FP = 1 and FN + TN = 1.',
      true,
    ),
  ];
}

const judgesItself = (name: string): boolean =>
  known.some((method) => method.name === name && method.judgesItself);
