import type { LearnReport } from '../learn/report/fields.js';

/** What came of a round of learning, without its evidence. */
export interface RoundSummary
  extends Pick<LearnReport, 'failures' | 'diagnosed' | 'unknown' | 'unread' | 'withdrawn'> {
  runs: number;
  /** Runs that the model read, and those among them that had no verdict. */
  read: number;
  judged: number;
  /** The largest, and how many runs have each. */
  types: { id: string; name: string; runs: number }[];
  /** Lessons that are new, those of them that have a check, and candidates that were reworded. */
  added: number;
  addedChecks: number;
  updated: number;
  /** Why some of the model's lessons and replies were not used, and how many there were. */
  rejected: { count: number; reasons: string[] };
}

const most = { types: 5, reasons: 20 };

export function summaryOfRound(report: LearnReport): RoundSummary {
  const { failures, diagnosed, unknown, unread, withdrawn, read = 0, judged = 0 } = report;
  const { types, lessons, screened = [], dropped = [] } = report;
  const added = lessons.filter(({ change }) => change === 'added');
  const nameOf = (id: string): string => types.find((type) => type.id === id)?.name ?? id;
  const reasons = [
    ...screened.map(({ type, reason }) => `${nameOf(type)}: ${reason}`),
    ...dropped.map(({ item, reason }) => `${item}: ${reason}`),
  ];
  return {
    runs: report.trajectories,
    failures,
    diagnosed,
    unknown,
    unread,
    withdrawn,
    read,
    judged,
    types: types
      .map(({ id, name, count, suspected }) => ({ id, name, runs: count + suspected }))
      .filter(({ runs }) => runs > 0)
      .slice(0, most.types),
    added: added.length,
    addedChecks: added.filter(({ check }) => check).length,
    updated: lessons.filter(({ change }) => change === 'updated').length,
    rejected: { count: reasons.length, reasons: reasons.slice(0, most.reasons) },
  };
}
