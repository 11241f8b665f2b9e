// The checks, around one of our own actors.
import type { Intervention } from '../../core/intervention.js';
import type { Lesson } from '../../core/lesson.js';
import type { Actor, Overseer } from '../../core/roles.js';
import type { Scope } from '../../core/scope.js';
import { numbered } from '../../core/trial.js';
import { CheckSet } from './check-set.js';
import { type Checking, checksOn, isChecked } from './checks.js';
import { askUntilPassed, shownExposure, withNotes } from './overseeing.js';

/** Runs the lessons' checks before each call. An agent that makes its own model calls is left as it is. */
export function checked(actor: Actor, lessons: readonly Lesson[]): Actor {
  if (!lessons.some(({ check }) => check)) return actor;
  return async (task, context) => {
    const interventions: Intervention[] = [];
    const oversee = checkingOverseer(lessons, context, (intervention) => {
      interventions.push(intervention);
      context.emit({ type: 'intervened', task, intervention });
    });
    const attempt = await actor(task, { ...context, oversee });
    return interventions.length > 0 ? { ...attempt, interventions } : attempt;
  };
}

/** For one attempt. It stands between the model and any overseer that a strategy has set. */
export function checkingOverseer(
  lessons: readonly Lesson[],
  { signal, oversee: outer }: Pick<Scope, 'signal'> & { oversee?: Overseer },
  tell: (intervention: Intervention) => void = () => {},
): Overseer {
  const checking: Checking = {
    set: new CheckSet(lessons),
    checks: new Map(),
    exposureOf: shownExposure,
    signal,
  };
  const interventions: Intervention[] = [];

  return (messages, ask, scope) => {
    const askChecked: typeof ask = (said, own) =>
      askUntilPassed(
        (at) => ask(withNotes(said, interventions, messages), at),
        async ({ text, calls, finish }) => {
          const reply = { text, calls, isEnd: calls.length === 0 && finish === 'stop' };
          if (!isChecked(reply, checking.set)) return false;
          const made = await checksOn(reply, { steps: numbered(messages), interventions }, checking);
          interventions.push(...made);
          made.forEach(tell);
          return made.some(({ note }) => note);
        },
        own,
        'check',
      );
    return outer ? outer(messages, askChecked, scope) : askChecked(messages, scope);
  };
}
