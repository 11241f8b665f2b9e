import { isCorrection } from '../../attach/watch/triggers.js';
import { isReflection } from '../../core/intervention.js';
import type { Derailment, Step, Trial } from '../../core/trial.js';
import { isHandOver } from '../../learn/examine/tool-guide.js';

/** How one conversation went, beside whether it passed. */
export interface LiveMeasures {
  derailments: number;
  /** The judge named none, so they were read from the user's words. */
  guessed: boolean;
  /** For each derailment that was put right. */
  turnsToCorrection: number[];
  /** Derailments of a kind that the conversation had had before. */
  repeatedViolations: number;
  /** A reflection said to escalate, or the agent called a tool that hands over. */
  escalated: boolean;
  /** The agent got stuck or ran out of steps, and so had fewer chances to repeat itself. */
  cutShort: boolean;
  reflections: number;
  heldCalls: number;
}

/** Gives nothing for a task that was no conversation, and that nothing watched. */
export function liveMeasures({
  trajectory,
  verdict,
}: Pick<Trial, 'trajectory' | 'verdict'>): LiveMeasures | undefined {
  const { steps, interventions } = trajectory;
  const answers = steps.filter(
    (step, at) => step.role === 'user' && !step.injected && steps[at - 1]?.role === 'assistant',
  );
  if (answers.length === 0 && !interventions && !verdict.derailments) return undefined;
  const { derailments = objectedTo(answers, steps) } = verdict;
  const told = interventions?.filter(({ note }) => note) ?? [];
  return {
    derailments: derailments.length,
    guessed: !verdict.derailments,
    turnsToCorrection: derailments.flatMap(({ turnsToCorrection }) => turnsToCorrection ?? []),
    repeatedViolations: derailments.length - new Set(derailments.map(({ kind }) => kind)).size,
    escalated:
      told.some(({ move }) => move === 'escalate') ||
      steps.some(({ calls }) => calls?.some(({ name }) => isHandOver(name))),
    cutShort: (trajectory.ending ?? 'finished') !== 'finished',
    reflections: told.filter(isReflection).length,
    heldCalls: told.filter((one) => !isReflection(one)).length,
  };
}

/** A guess from the user's words: objections in a row are one derailment, which lies with the tool that was last called. */
function objectedTo(answers: readonly Step[], steps: readonly Step[]): Derailment[] {
  const objects = answers.map(({ text }) => isCorrection(text));
  return answers.flatMap(({ index }, at) => {
    if (!objects[at] || objects[at - 1]) return [];
    const call = steps.findLast((step) => step.index < index && step.calls?.length)?.calls?.at(-1);
    const content = objects.indexOf(false, at);
    return { kind: call?.name ?? `step ${index}`, ...(content > 0 && { turnsToCorrection: content - at }) };
  });
}
