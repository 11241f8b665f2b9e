import type { ReactNode } from 'react';
import type { LessonView } from '../../src/browse/lessons.js';
import type { Reach } from '../../src/core/lesson.js';
import type { Decision, Proof } from '../../src/core/proof.js';
import type { LiveEffects } from '../../src/prove/live/effects.js';
import type { ShownProof } from '../../src/prove/proofs.js';
import { snapshot } from '../api.js';
import { counted, day, percent, points, whole } from '../format.js';
import { useAnalysis } from '../frame/context.js';
import { hrefOf } from '../location.js';
import { Badge, type Tone } from '../parts/badge.js';
import { Card } from '../parts/layout.js';
import { IntervalBar } from '../parts/meters.js';

export const decisions: Record<Decision, { label: string; tone: Tone }> = {
  helps: { label: 'Helps', tone: 'good' },
  harms: { label: 'Harms', tone: 'bad' },
  'no-effect': { label: 'No effect', tone: 'plain' },
  open: { label: 'Not enough evidence', tone: 'plain' },
};

export const ways: Record<Proof['way'], string> = {
  replay: 'by replay',
  tasks: 'on tasks',
  live: 'on live traffic',
};

type Live = LiveEffects['lessons'][number];
type Measured = ShownProof | Live;

/** One current figure: the latest test of its present words that settled anything, or else the latest. */
export function Effect({ lesson: { id, proofs } }: { lesson: LessonView }): ReactNode {
  const analysis = useAnalysis();
  const live = analysis?.effects.lessons.find((one) => one.id === id);
  const flags = analysis?.effects.checks?.find((one) => one.id === id)?.flags ?? [];
  const isOfOldWords = (one: Measured): boolean => 'stale' in one && one.stale.includes('words');
  // A stored live proof is an earlier reading of the holdout that still goes on.
  const stored = proofs.filter((one) => !live || one.way !== 'live' || isOfOldWords(one));
  const all: Measured[] = [...(live ? [live] : []), ...stored.toReversed()];
  const present = all.filter((one) => !isOfOldWords(one));
  const own = present.filter((one) => !('lessons' in one) || one.lessons.length === 1);
  const current = own.find(({ decision }) => decision !== 'open') ?? own[0] ?? present[0];
  const others = all.filter((one) => one !== current);
  return (
    <Card title="Effect" flush>
      {flags.map((flag) => (
        <p key={flag} className="row">
          <Badge tone="bad">Its check is flagged</Badge> {flag}
        </p>
      ))}
      {current ? <Figure measured={current} /> : <Untested id={id} isReworded={others.length > 0} />}
      {analysis && (
        <p className="row">
          {reachText(
            live,
            analysis.reach.find(({ lesson }) => lesson === id),
          )}
        </p>
      )}
      {others.length > 0 && (
        <details className="other-tests">
          <summary className="muted">{counted(others.length, 'other test')}</summary>
          {others.map((measured, at) => (
            <Figure key={at} measured={measured} />
          ))}
        </details>
      )}
    </Card>
  );
}

function Untested({ id, isReworded }: { id: string; isReworded: boolean }): ReactNode {
  return (
    <div className="row">
      <p className="muted">
        {isReworded ? 'Not tested yet in its present words.' : 'Not tested yet.'}{' '}
        {!snapshot && <a href={hrefOf(['proofs', id])}>Compare runs with and without it</a>}
      </p>
    </div>
  );
}

/** How often it was shown and withheld. Where a holdout measures it, these are the runs behind that figure. */
function reachText(live?: Live, reach?: Reach): string {
  const shown = live ? live.outcomes.with + live.missing.with : (reach?.shown ?? 0);
  const withheld = live ? live.outcomes.without + live.missing.without : (reach?.withheld ?? 0);
  const missing = live ? live.missing.with + live.missing.without : (reach?.unjudged ?? 0);
  const elsewhere = (reach?.shown ?? 0) - shown;
  const compared = withheld > 0 ? `withheld at random from ${whole(withheld)}, to compare` : 'never withheld';
  const outcomes =
    missing > 0 ? `The outcome is missing for ${whole(missing)} of them.` : 'No outcome is missing.';
  const sentences = [
    shown + withheld > 0
      ? `It was shown in ${counted(shown, 'run')}, and ${compared}. ${outcomes}`
      : 'It has been shown in no stored run.',
    elsewhere > 0 &&
      `It was also shown in ${counted(elsewhere, 'run')} in earlier words, or with no holdout.`,
    reach && reach.subAgents > 0 && `It reached ${counted(reach.subAgents, 'sub-agent')}, not counted here.`,
    reach &&
      reach.shadowed > 0 &&
      `In shadow mode it would have been shown in ${counted(reach.shadowed, 'run')}.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

function Figure({ measured }: { measured: Measured }): ReactNode {
  const { label, tone } = decisions[measured.decision];
  const { difference, low, high } = measured.lift;
  return (
    <div className="row">
      <div className="effect">
        <div className="line">
          <strong className="figure">{points(difference)} points</strong>
          <Badge tone={tone}>{label}</Badge>
          <span className="muted small">
            90% interval {points(low)} to {points(high)}
          </span>
        </div>
        <IntervalBar lift={measured.lift} tone={tone} />
      </div>
      <span className="muted">{sentencesOf(measured).filter(Boolean).join(' ')}</span>
    </div>
  );
}

function sentencesOf(measured: Measured): (string | false | undefined)[] {
  const { way, held, needed, passed } = measured;
  const proof = 'at' in measured ? measured : undefined;
  const inSet = proof && proof.lessons.length > 1 ? `, in a set of ${proof.lessons.length}` : '';
  const share = (hits: number, runs: number): string =>
    runs > 0 ? `${whole(hits)} of ${whole(runs)} (${percent(hits / runs)})` : 'none';
  const counts =
    measured.way === 'live'
      ? `${share(passed.with, measured.outcomes.with)} passed with it, and ${share(passed.without, measured.outcomes.without)} without.`
      : `Of ${counted(measured.pairs, 'pair')} of runs with and without it, it fixed ${measured.fixed.length} and broke ${measured.broken.length}.`;
  return [
    proof ? `Tested ${ways[way]} on ${day(proof.at)}${inSet}.` : 'On live traffic so far,',
    counts,
    way === 'replay' && 'A replay shows a changed step, not a changed outcome.',
    measured.way === 'live' && biases[measured.bias],
    held,
    needed !== null &&
      `About ${counted(Number(needed.toPrecision(2)), way === 'live' ? 'more outcome' : 'more pair')} would settle it.`,
    proof && proof.stale.length > 0 && `Stale, after a change of ${proof.stale.join(' and ')}.`,
  ];
}

const biases = {
  none: undefined,
  possible: 'The missing outcomes could reverse this.',
  likely: 'More outcomes are missing on one side, so the figure is probably biased.',
};
