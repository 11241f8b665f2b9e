export interface Share {
  count: number;
  /** Among the results that got the same word from the check. Null when there are none. */
  rate: number | null;
}

/** How far a check can be trusted, as Shinn et al. (2023) report it: TP + FP = 1, and FN + TN = 1. */
export interface Agreement {
  /** The check passed it, and it is right. */
  tp: Share;
  /** The check failed it, yet it is right. */
  fn: Share;
  /** The check passed it, yet it is wrong. This one ends the retries on a bad answer. */
  fp: Share;
  /** The check failed it, and it is wrong. */
  tn: Share;
  /** The check or the grade could not tell. */
  unknown: number;
}

export interface Checked {
  checks: readonly (boolean | null)[];
  passed: boolean | null;
  /** Whether `passed` comes from a grade that is apart from the check. */
  graded?: boolean;
}

/** Sets each result's last check against its grade. Gives nothing when the check is the grade throughout, or never gave a verdict. */
export function agreementOf(results: readonly Checked[]): Agreement | undefined {
  const graded = results.filter((result) => result.graded);
  if (!graded.some(({ checks }) => typeof checks.at(-1) === 'boolean')) return undefined;
  const share = (check: boolean, grade: boolean): Share => {
    const alike = graded.filter(({ checks, passed }) => checks.at(-1) === check && passed !== null);
    const count = alike.filter(({ passed }) => passed === grade).length;
    return { count, rate: alike.length > 0 ? count / alike.length : null };
  };
  return {
    tp: share(true, true),
    fn: share(false, true),
    fp: share(true, false),
    tn: share(false, false),
    unknown: graded.filter(({ checks, passed }) => checks.at(-1) === null || passed === null).length,
  };
}
