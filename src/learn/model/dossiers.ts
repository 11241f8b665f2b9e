import { leavesOf } from '../../core/json.js';
import { uniqueBy } from '../../core/lists.js';
import type { StoredTrace } from '../../core/store.js';
import type { Fault } from '../../core/taxonomy.js';
import { mentions } from '../../core/text.js';
import type { Detector } from '../examine/detector.js';
import { examine } from '../examine/examine.js';
import type { ToolGuide } from '../examine/tool-guide.js';
import type { Dossier } from './dossier.js';

export interface Dossiers {
  /** Holds nothing from the reference: the detectors are run again without it. */
  blind: Dossier;
  informed: Dossier;
}

export interface Evidence {
  /** The task's other trials. */
  others: readonly StoredTrace[];
  /** What code blamed, perhaps with the reference in view. */
  faults: readonly Fault[];
  guide: ToolGuide;
  detectors: readonly Detector[];
}

const mostFindings = 4;

export function dossiersOf(trace: StoredTrace, { others, faults, guide, detectors }: Evidence): Dossiers {
  const trials = [trace, ...others].map(withoutReference);
  const seen = examine(trials, guide, detectors)[0]?.findings.filter(({ recovered }) => !recovered) ?? [];
  const findings = uniqueBy(seen, ({ type }) => type.id).slice(0, mostFindings);
  const blamed = faults.filter(({ type }) => type !== undefined).slice(0, mostFindings);
  const { trajectory, verdict, reference } = trace;
  const keep = (blamed.length > 0 ? blamed : findings).map(({ step }) => step);
  return {
    blind: { trajectory, verdict: trials[0]?.verdict, findings, keep },
    informed: { trajectory, verdict, findings: blamed.length > 0 ? blamed : findings, reference, keep },
  };
}

/** A grader's feedback goes too, where it is hidden or quotes the answer. */
export function withoutReference({ reference, ...trace }: StoredTrace): StoredTrace {
  const { verdict } = trace;
  const answers = leavesOf([reference?.output ?? [], reference?.mentions ?? []]);
  const tells = verdict?.hidden || answers.some((answer) => mentions(verdict?.feedback ?? '', answer));
  return verdict && tells ? { ...trace, verdict: { ...verdict, feedback: undefined } } : trace;
}
