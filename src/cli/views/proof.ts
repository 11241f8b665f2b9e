import type { Proof } from '../../core/proof.js';
import { clipped } from '../../core/text.js';
import { liftText } from '../../lessons/holdout/act-on.js';
import type { Effect } from '../../lessons/holdout/review.js';
import { wholePoints } from '../../platform/statistics/points.js';
import type { LiveEffects } from '../../prove/live/effects.js';
import type { ShownProof } from '../../prove/proofs.js';
import { type Page, paragraphs } from './page.js';
import { counted, listed } from './text.js';

const settled = { helps: 'Helps', harms: 'Harms', 'no-effect': 'Changes less than 5 points' };
const ways = { replay: 'by replay', tasks: 'on tasks', live: 'on live traffic' };

export function decisionText({
  decision,
  held,
  needed,
  way,
}: Pick<Proof, 'decision' | 'held' | 'needed'> & { way?: Proof['way'] }): string {
  if (decision !== 'open') return settled[decision];
  if (held) return `Not promoted. ${held.replace(/\.$/, '')}`;
  if (needed === null) return 'Not enough evidence';
  const rough = Number(needed.toPrecision(2));
  return `Not enough evidence: about ${counted(rough, way === 'live' ? 'more outcome' : 'more pair')} like these would settle it`;
}

/** One line for a lesson's entry. */
export function proofLine(proof: ShownProof): string {
  const { way, at, lift, stale } = proof;
  const changed = new Intl.ListFormat('en-GB').format(stale);
  const note = stale.length > 0 ? ` Out of date, after a change of ${changed}.` : '';
  return `Tested ${ways[way]} on ${at.slice(0, 10)}: ${liftText(lift)} points. ${decisionText(proof)}.${note}`;
}

export function effectsView(effects: LiveEffects, page: Page): string {
  return [holdoutView(effects, page), ...(effects.checks ? [checksView(effects.checks, page)] : [])].join(
    '\n\n',
  );
}

function checksView(checks: NonNullable<LiveEffects['checks']>, { width }: Page): string {
  const acted = checks.filter(
    (one) => one.stopped + one.overridden + one.approved + one.recorded + one.error > 0,
  );
  if (acted.length === 0) return 'No check has fired in the newest runs.';
  const idle = checks.filter((one) => !acted.includes(one)).map(({ id }) => id);
  const entries = acted.map(({ id, text, stopped, overridden, approved, recorded, error, flags }) => [
    `${id}  Stopped ${stopped}, overridden ${overridden}, approved ${approved}, only recorded ${recorded}, not evaluated ${error}.`,
    `  ${clipped(text, width - 6)}`,
    ...flags.map((flag) => `  Flagged: ${flag}`),
  ]);
  const rest = idle.length > 0 ? [`These have not fired: ${listed(idle)}.`] : [];
  return paragraphs([['What the checks did in the newest runs'], ...entries, rest], width);
}

function holdoutView({ lessons, together, examples }: LiveEffects, { width }: Page): string {
  if (!together)
    return 'No lesson has been withheld yet. Set a holdout, such as `unrepeat serve --holdout 0.2`.';
  return paragraphs(
    [
      [
        'On live traffic. A lift is the change in success, in percentage points. Its 90% interval stays valid however often you look.',
      ],
      ...lessons.map((one) => [
        `${one.id}  ${decisionText(one)}. It is ${one.status}.`,
        `  ${clipped(one.text, width - 6)}`,
        ...figures(one, 'it'),
      ]),
      examples ? [`Examples  ${decisionText(examples)}.`, ...figures(examples, 'them')] : [],
      [`All together  ${decisionText(together)}.`, ...figures(together, 'all relevant lessons')],
    ],
    width,
  );
}

function figures({ lift, passed, outcomes, missing, ifMissing, bias }: Effect, what: string): string[] {
  const low = wholePoints(ifMissing.low);
  const high = wholePoints(ifMissing.high);
  const warnings = {
    none: 'They could not reverse the result.',
    possible: `They could bias the answer: with them, the difference is anywhere from ${low} to ${high}.`,
    likely: `More are missing on one side, so a bias is likely: with them, the difference is anywhere from ${low} to ${high}.`,
  };
  return [
    `  Lift ${liftText(lift)}: ${passed.with} of ${outcomes.with} passed with ${what}, and ${passed.without} of ${outcomes.without} without.`,
    ...(missing.with + missing.without > 0
      ? [`  No outcome yet for ${missing.with} with and ${missing.without} without. ${warnings[bias]}`]
      : []),
  ];
}
