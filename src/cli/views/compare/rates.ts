import type { CompareReport } from '../../../lab/compare/report.js';
import { constraintRows, passKHeader, passKNote, passKRows } from '../rates.js';
import type { Section } from './section.js';

export function reliability({ methods }: CompareReport): Section {
  const rows = methods.flatMap(({ name, passK }) =>
    passK ? passKRows(passK).map((row) => [name, ...row]) : [],
  );
  return {
    title: 'Over the repeats',
    header: ['method', 'score', ...passKHeader(methods[0]?.passK ?? [])],
    rows,
    notes: [rows.length > 0 && passKNote],
  };
}

export function constraints({ methods }: CompareReport): Section {
  return {
    title: 'Constraints met, after retries',
    header: ['constraint', ...methods.map(({ name }) => name)],
    rows: constraintRows(methods.map((method) => method.constraints)),
  };
}
