import { isObject } from '../../core/json.js';
import type { Verdict } from '../../core/trial.js';
import type { RecordFormat } from '../format.js';
import { stepsOf } from '../messages/steps.js';
import { trajectoryOf } from '../trajectory.js';
import { type Field, isList, listOf, nameOf, numberOf, objectOf, outcomeOf, textOf } from '../values.js';

/**
 * One pass at a NATURAL PLAN task, as the calendar-planning project logs it: `{id, pass, conversation, evaluation}`.
 * A later pass holds the earlier ones, and its last reply is the one that was judged.
 */
export const planAttempts: RecordFormat = {
  name: 'calendar-planning',
  matches: ({ conversation, evaluation }) =>
    isList(conversation) && isObject(evaluation) && 'constraints_satisfied' in evaluation,

  read({ id, pass, conversation, evaluation }) {
    const task = nameOf(id);
    const trial = numberOf(pass);
    return [
      {
        source: {
          format: 'calendar-planning',
          collection: 'natural-plan',
          id: task && `${task}/${trial}`,
          trial,
        },
        trajectory: trajectoryOf(stepsOf(listOf(conversation)), { task: { id: task }, ending: 'finished' }),
        verdict: verdictIn(evaluation),
      },
    ];
  },
};

function verdictIn(evaluation: Field): Verdict | undefined {
  const { constraints_satisfied: satisfied, violated_constraint: violated } = objectOf(evaluation);
  const passed = outcomeOf(satisfied);
  if (passed !== false) return passed && { passed, judge: 'oracle' };
  const broken = Object.entries(objectOf(violated));
  return {
    passed,
    judge: 'oracle',
    constraints: Object.fromEntries(broken.map(([name]) => [name, false])),
    feedback: broken.map(([name, detail]) => `Not met, ${name}: ${textOf(detail)}`).join('\n') || undefined,
  };
}
