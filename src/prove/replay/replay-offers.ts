import { mayAct } from '../../lessons/recall/index.js';
import { type Offer, type Subject, seededFraction } from '../case-runner.js';
import { marksOfTrace } from '../sources.js';
import { isJudgeable } from './judge-step.js';
import { likeMoment, type Moment, momentOfFault, stillNeeded } from './moments.js';
import type { Recording, Recordings } from './recordings.js';
import { heardBy } from './request.js';

interface Found {
  id: string;
  /** Equal for the runs of one task. */
  task: string;
  isMistake: boolean;
  isSource: boolean;
  needsAction: boolean;
}

/** Names a moment by its run, its step and, in a failed run, the type of the fault. */
export const momentName = ({ trace }: Recording, step: number, type?: string): string =>
  [trace.id, step, ...(type === undefined ? [] : [type])].join(':');

export function momentNamed(id: string, recording: Recording, { taxonomy }: Recordings): Moment | undefined {
  const [, step, ...type] = id.split(':');
  if (type.length === 0) return { run: recording.run, step: Number(step) };
  const fault = recording.faults.find((one) => one.type === type.join(':') && one.step === Number(step));
  return fault && momentOfFault(recording, fault, taxonomy);
}

function momentFor({ lessons }: Subject, recording: Recording, { taxonomy }: Recordings) {
  const { outcome, faults, doubt } = recording;
  if (outcome === 'unknown' || doubt) return undefined;
  const types = lessons.map(({ type }) => taxonomy.type(type)?.id);
  const fault = faults.find(({ type }) => types.includes(type) || types.includes(undefined));
  const moment =
    outcome === 'passed'
      ? likeMoment(
          recording,
          lessons.flatMap(({ tools = [], check }) => [...tools, ...(check?.tool ? [check.tool] : [])]),
        )
      : fault && momentOfFault(recording, fault, taxonomy);
  if (!moment || !mayAct(heardBy(moment), lessons)) return undefined;
  return { moment, id: momentName(recording, fault?.step ?? moment.step, fault?.type) };
}

/** One moment for each task, since the trials of a task are not separate evidence. */
export async function replayOffers(
  subjects: readonly Subject[],
  recordings: Recordings,
  { seed, hasJudge }: { seed: number; hasJudge: boolean },
): Promise<Offer[]> {
  const all = subjects.map((subject) => ({ subject, found: new Map<string, Found>(), unjudged: 0 }));
  for await (const trials of recordings.tasks()) {
    const drawn = trials.toSorted(
      (a, b) => seededFraction(seed, a.trace.id) - seededFraction(seed, b.trace.id),
    );
    const marks = trials.flatMap(({ trace }) => marksOfTrace(trace));
    const task = drawn[0]?.trace.taskKey ?? '';
    for (const entry of all) {
      const moments = drawn.flatMap((recording) => momentFor(entry.subject, recording, recordings) ?? []);
      const chosen = moments.find(({ moment }) => hasJudge || isJudgeable(moment));
      const isSource = marks.some((mark) => entry.subject.sources.has(mark));
      if (!chosen && moments.length > 0) entry.unjudged++;
      if (!chosen) continue;
      const isMistake = Boolean(chosen.moment.fault);
      const needsAction = Boolean(stillNeeded(chosen.moment)?.length);
      entry.found.set(task, { id: chosen.id, task, isMistake, isSource, needsAction });
    }
  }
  return all.map(({ subject, found, unjudged }) => ({
    ...balanced([...found.values()], subject, seed),
    unjudged,
  }));
}

/**
 * A model tends to repeat its recorded step, so a mistake can mostly only be fixed, and a right step only broken.
 * Their mix therefore decides the result. A lesson's sources are mistakes, so a like share of right steps goes with them.
 */
function balanced(found: readonly Found[], { sources }: Subject, seed: number): Offer {
  const kept = found.filter(({ isSource }) => !isSource);
  const shareKept = (isMistake: boolean): number => {
    const count = (some: readonly Found[]): number =>
      some.filter((one) => one.isMistake === isMistake).length;
    return count(found) === 0 ? 1 : count(kept) / count(found);
  };
  const hasOnlyPasses = sources.size > 0 && !kept.some(({ isMistake }) => isMistake);
  const share = hasOnlyPasses ? 0 : shareKept(true) / shareKept(false);
  const cases = kept
    .filter(({ isMistake, task }) => isMistake || seededFraction(seed, 'share', task) < share)
    .map((one) => ({ ...one, place: seededFraction(seed, one.task) }))
    .sort((a, b) => a.place - b.place);
  const actions = cases.flatMap(({ id, needsAction }) => (needsAction ? id : []));
  const hasOnlyMistakes = cases.length > 0 && cases.every(({ isMistake }) => isMistake);
  return { cases: cases.map(({ id }) => id), actions, leftOut: found.length - kept.length, hasOnlyMistakes };
}
