import type { Agreement, Share } from '../../lab/measures/agreement.js';
import { counted, table } from './text.js';

export const agreementTitle = 'The last check against the hidden grade';

export const agreementKinds = [
  ['tp', 'TP', 'passed, right'],
  ['fn', 'FN', 'failed, right'],
  ['fp', 'FP', 'passed, wrong'],
  ['tn', 'TN', 'failed, wrong'],
] as const;

export const agreementNote = "Rates are given the check's verdict, so TP + FP = 1 and FN + TN = 1.";

export function shareText({ rate, count }: Share): string {
  return `${rate === null ? '–' : rate.toFixed(2)} (${count})`;
}

export function agreementView(agreement: Agreement): string {
  return [
    agreementTitle,
    table(agreementKinds.map(([kind, name, meaning]) => [name, meaning, shareText(agreement[kind])])),
    agreementNote,
    ...(agreement.unknown > 0
      ? [`The check or the grade gave no verdict on ${counted(agreement.unknown, 'task')}.`]
      : []),
  ].join('\n');
}
