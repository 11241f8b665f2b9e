import { UsageError } from './errors.js';
import type { Emit } from './events.js';
import type { Context } from './roles.js';
import { toScope } from './scope.js';

export function toContext(given: Partial<Context> = {}): Context {
  const {
    advice = '',
    examples,
    reflections = [],
    scene = { tools: [] },
    emit = warnOnly,
    temperature,
    lasting,
  } = given;
  if (given.oversee)
    throw new UsageError('`watched` goes inside the loop, as in retry({ actor: watched(actor, options) }).');
  return { ...toScope({ ...given, emit }), advice, examples, reflections, scene, temperature, lasting };
}

/** With nobody listening, trouble must still be seen. */
const warnOnly: Emit = (event) => {
  if (event.type === 'warning') process.emitWarning(event.message, 'unrepeat');
  if (event.type === 'item_dropped')
    process.emitWarning(`Dropped ${event.item}: ${event.reason}`, 'unrepeat');
};
