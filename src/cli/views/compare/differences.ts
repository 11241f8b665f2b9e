import type { CompareReport } from '../../../lab/compare/report.js';
import { liftText } from '../../../lessons/holdout/act-on.js';
import { listed, percent, whole } from '../text.js';
import { pText } from './figures.js';
import type { Section } from './section.js';

/** `mostNamed` is how many tasks a line names. */
export function differences({ baseline, comparisons }: CompareReport, mostNamed: number): Section {
  const corrected = comparisons.length > 1;
  return {
    title: `Against ${baseline}, task by task`,
    header: [
      'method',
      'score',
      'points (95%)',
      'fixed',
      'broken',
      corrected ? 'p (Holm)' : 'p',
      'conclusion',
    ],
    rows: comparisons.map((one) => [
      one.method,
      one.score,
      liftText(one),
      `${one.fixed.length}`,
      `${one.broken.length}`,
      pText(one.adjustedP),
      one.conclusion,
    ]),
    notes: [
      comparisons.some(({ score }) => score === 'transfer') &&
        `Transfer is compared with the first attempt of ${baseline}.`,
      comparisons.some(
        ({ low, high, conclusion }) => low * high > 0 && conclusion === 'not enough evidence',
      ) &&
        'The conclusion rests on the exact test. An interval is approximate, and not corrected for several methods.',
      ...comparisons.flatMap(({ method, score, fixed, broken }) => {
        const who = score === 'transfer' ? `${method} (transfer)` : method;
        return [
          fixed.length > 0 && `Fixed by ${who}: ${listed(fixed, mostNamed)}`,
          broken.length > 0 && `Broken by ${who}: ${listed(broken, mostNamed)}`,
        ];
      }),
    ],
  };
}

export function equalTokens({ baseline, equalTokens: pairs, metered }: CompareReport): Section {
  const rows = pairs.flatMap(({ method, result }) =>
    result
      ? [[method, whole(result.tokens), percent(result.rate), percent(result.baselineRate), liftText(result)]]
      : [],
  );
  const unmatched = pairs.filter(({ result }) => !result).map(({ method }) => method);
  const why = metered
    ? 'one attempt of the more expensive method, with its learning, costs more than the other used in all. A baseline that retries can spend as much, with more --trials.'
    : 'the agent did not report its `usage` every time, so its tokens are not known.';
  return {
    title: 'At equal tokens',
    header: ['method', 'tokens per task', 'passed', baseline, 'points (95%)'],
    rows,
    notes: [
      rows.length > 0 &&
        "The more expensive method's attempts are cut back until it costs as much as the other, learning included.",
      unmatched.length > 0 && `No figure for ${unmatched.join(', ')}: ${why}`,
    ],
  };
}
