import { unique } from '../../core/lists.js';
import type { Diagnosis, Fault } from '../../core/taxonomy.js';
import type { Trajectory } from '../../core/trial.js';
import { lastStep } from '../examine/run.js';
import type { Sample } from '../model/sample.js';
import { tracesOf } from '../traces-of.js';
import { basisOf, by, diagnosesOf, type Workshop } from './workshop.js';

/** Gives runs the decisive type of a like run that the model read. Where code is sure of a fault, it adds none. */
export async function carry(pairs: Sample['carry'], workshop: Workshop): Promise<void> {
  const { store } = workshop;
  const ids = unique(pairs.flatMap(({ id, from }) => [id, from]));
  const [traces, diagnoses] = await Promise.all([tracesOf(store, ids), diagnosesOf(store, ids)]);
  const traceOf = new Map(traces.map((trace) => [trace.id, trace]));

  const carried = pairs.flatMap(({ id, from }): Diagnosis[] => {
    const [trace, source, read] = [traceOf.get(id), traceOf.get(from), by('model', diagnoses.get(from))];
    if (!trace || !source || read?.basis !== basisOf(source, workshop)) return [];
    const own = by('code', diagnoses.get(id))?.faults[0];
    const faults = read.faults.slice(0, own?.conclusive ? 0 : 1).map(({ step, type }): Fault => {
      const at = own?.step ?? counterpart(step, source.trajectory, trace.trajectory);
      const speaker = trace.trajectory.steps.find(({ index }) => index === at)?.speaker;
      return { step: at, speaker, type, reason: own?.reason ?? `It is like run ${from}.` };
    });
    const basis = basisOf(trace, workshop);
    return [{ trajectory: id, author: 'model', model: read.model, carriedFrom: from, faults, basis }];
  });
  await store.taxonomy.saveDiagnoses(carried);
}

/** The first call of the same tool, or else the agent's last step. */
function counterpart(step: number, source: Trajectory, target: Trajectory): number {
  const tool = source.steps.find(({ index, calls }) => index === step && calls)?.calls?.[0]?.name;
  return (
    target.steps.find(({ calls }) => calls?.some(({ name }) => name === tool))?.index ?? lastStep(target)
  );
}
