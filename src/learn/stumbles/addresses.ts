import { leavesOf } from '../../core/json.js';
import { unique } from '../../core/lists.js';
import type { ToolSchema } from '../../core/message.js';
import type { Trajectory } from '../../core/trial.js';
import { argumentsOf } from '../examine/actions.js';
import { findsNothing } from '../examine/result-shape.js';
import { soundsLikeRead } from '../examine/tool-guide.js';
import type { Attempt } from './attempts.js';

export interface Addresses {
  /** The calls that found nothing with an address from nowhere, each with the argument that held it. */
  guesses: Map<Attempt, string>;
  /** The tools that gave an address which then worked, and where one was guessed, those that are there to give one. */
  lookups: string[];
}

const address = /^[\w.+-]{1,64}@[\w.-]{1,255}\.\w+$/;
const blank = /^\s*(?:\{\s*\}|null)?\s*$/i;
/** Each is searched for in the whole run. */
const mostAddresses = 50;

/** A guessed e-mail address is seldom rejected. It finds nothing, and the agent believes that. */
export function addressesIn(
  { steps, task, tools = [] }: Trajectory,
  attempts: readonly Attempt[],
): Addresses {
  const uses = attempts.flatMap((attempt) =>
    Object.entries(argumentsOf(attempt)).flatMap(([argument, value]) =>
      typeof value === 'string' && address.test(value)
        ? { attempt, argument, value: value.toLowerCase() }
        : [],
    ),
  );
  const found: Addresses = { guesses: new Map(), lookups: [] };
  for (const { attempt, argument, value } of uses.slice(0, mostAddresses)) {
    const told = steps.filter(({ role, index }) => role !== 'assistant' && index < attempt.step);
    const isKnown = [task.input, ...told.map(({ text }) => text)].some((text) =>
      text.toLowerCase().includes(value),
    );
    const lookup = attempts.findLast((earlier) => earlier.step < attempt.step && looksUp(earlier, value));
    const hasWorked = !attempt.error && !blank.test(attempt.result) && !findsNothing(attempt.result);
    if (hasWorked && lookup) found.lookups.push(lookup.name);
    if (!hasWorked && !lookup && !isKnown) found.guesses.set(attempt, argument);
  }
  const offered = found.guesses.size > 0 ? tools.filter(givesAddress).map(({ name }) => name) : [];
  return { ...found, lookups: unique([...found.lookups, ...offered]) };
}

/** It speaks of an e-mail address, and takes none. */
const givesAddress = ({ name, description = '', parameters }: ToolSchema): boolean =>
  soundsLikeRead(name) &&
  /e-?mail[ _]?address/i.test(`${name} ${description}`) &&
  !/e-?mail|address/i.test(Object.keys(Object(Object(parameters).properties)).join());

/** It asked about the address's owner by name. */
function looksUp(attempt: Attempt, value: string): boolean {
  const names = (value.split('@')[0] ?? '').split(/[._+-]/);
  const isName = (given: string): boolean =>
    given
      .toLowerCase()
      .split(' ')
      .every((word) => names.includes(word));
  return soundsLikeRead(attempt.name) && !attempt.error && leavesOf(attempt.arguments).some(isName);
}
