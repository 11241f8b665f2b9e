import { fingerprint } from '../../core/json.js';
import { conductOf, type Lesson } from '../../core/lesson.js';
import type { ReplayEstimate } from '../../prove/replay/estimate.js';
import type { ProveReport, Tested } from '../../prove/report.js';
import type { ProveSettings } from '../../prove/settings.js';
import { Refusal } from '../http.js';
import { inOwnProcess } from '../own-process.js';
import type { JobSetUp } from './learner.js';
import { withModel } from './models.js';
import { expectLatest, isUnderWay, type JobState, type Watched, watched } from './watched.js';

export interface ProofSummary extends Pick<ProveReport, 'recordedBy'> {
  tested?: Tested;
}

export interface ProofState extends JobState<ProofSummary> {
  /** As it was when the proof began. */
  lesson: Pick<Lesson, 'id' | 'version' | 'rule'>;
}

export interface Prover {
  /** Of this lesson's present words, since the server started. */
  latest(lesson: Lesson): ProofState | undefined;
  underWay(): ProofState | undefined;
  estimate(lesson: Lesson, model: string, signal: AbortSignal): Promise<ReplayEstimate>;
  /** It goes on with one that a server before this one left unfinished, and starts over after one of its own. */
  start(lesson: Lesson, model: string): ProofState;
  resume(lesson: Lesson, id: string): ProofState;
  stop(id: string): ProofState;
}

type Proving = Watched<ProveReport, ProofSummary> & { lesson: Lesson };

const keyOf = (lesson: Lesson): string => `${lesson.id} ${conductOf(lesson)}`;

function stateOf({ state, lesson: { id, version, rule } }: Proving): ProofState {
  return { ...state, lesson: { id, version, rule } };
}

/** Tests lessons by replay, one at a time and in a process of its own. Each proof has the whole budget. */
export function prover({ store, settings, signal }: JobSetUp): Prover {
  const proofs = new Map<string, Proving>();
  let last: Proving | undefined;
  const underWay = (): ProofState | undefined => (last && isUnderWay(last.state) ? stateOf(last) : undefined);

  const settingsFor = (lesson: Lesson, model: string): ProveSettings => ({
    ...withModel(settings, model),
    lessons: [lesson.id],
    wording: fingerprint(conductOf(lesson)),
  });

  function begin(lesson: Lesson, model: string, resumed?: JobState<ProofSummary>): ProofState {
    if (underWay())
      throw new Refusal(409, `A test of lesson ${last?.lesson.id} is under way. Wait for it, or stop it.`);
    const options = { ...settingsFor(lesson, model), fresh: !resumed && proofs.has(keyOf(lesson)) };
    const proving = watched({
      model,
      spent: resumed?.spent,
      carryOut: ({ stop, emit }) =>
        inOwnProcess({ operation: 'prove', store, options }, signal, {
          stop,
          // Its notices name flags, for someone at a terminal.
          emit: (event) => event.type !== 'notice' && emit(event),
        }),
      summarise: ({ results: [tested], recordedBy, errors, stopped, firstError, spent }) => ({
        spent,
        result: { tested, recordedBy },
        reason: errors > 0 ? (stopped ?? firstError) : undefined,
      }),
    });
    last = { ...proving, lesson };
    proofs.set(keyOf(lesson), last);
    return stateOf(last);
  }

  return {
    latest(lesson) {
      const proving = proofs.get(keyOf(lesson));
      return proving && stateOf(proving);
    },
    underWay,
    estimate: (lesson, model, left) =>
      inOwnProcess(
        { operation: 'estimate a proof', store, options: settingsFor(lesson, model) },
        AbortSignal.any([signal, left]),
      ),
    start: begin,
    resume(lesson, id) {
      const { state } = expectLatest(proofs.get(keyOf(lesson)), id);
      return begin(lesson, state.model, state);
    },
    stop(id) {
      const proving = expectLatest(last, id);
      proving.stop();
      return stateOf(proving);
    },
  };
}
