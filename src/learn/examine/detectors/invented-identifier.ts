import { leavesOf } from '../../../core/json.js';
import { unique } from '../../../core/lists.js';
import { wordsOf } from '../../../platform/language/words.js';
import { type Action, argumentsOf } from '../actions.js';
import { type Detector, findingType } from '../detector.js';
import type { Run } from '../run.js';

const identifying = new Set(['id', 'ids', 'uuid', 'key', 'reference', 'number']);

const identifiersOf = (action: Action): [argument: string, values: string[]][] =>
  Object.entries(argumentsOf(action))
    .filter(([argument]) => identifying.has(wordsOf(argument).at(-1) ?? ''))
    .map(([argument, value]) => [argument, leavesOf(value)]);

const digitsOf = (value: string): string[] => value.match(/[1-9]\d{2,}/g) ?? [];

/** For each of these runs of digits, the places of the texts that hold it. Each text is read once. */
function holdersOf(wanted: readonly string[], texts: readonly string[]): Map<string, Set<number>> {
  const holders = new Map(wanted.map((digits) => [digits, new Set<number>()]));
  const lengths = unique(wanted.map(({ length }) => length));
  for (const [place, text] of texts.entries())
    for (const digits of digitsOf(text))
      for (const length of lengths)
        for (let at = 0; at + length <= digits.length; at++)
          holders.get(digits.slice(at, at + length))?.add(place);
  return holders;
}

/** Gives the `index` of the first step that holds all of a value's digits: -1 for the task or the tools, or else infinity. */
function firstSources({ actions, steps, task, tools }: Run): (value: string) => number {
  const values = unique(actions.flatMap(identifiersOf).flatMap(([, some]) => some));
  const given = [task.input, JSON.stringify(tools ?? [])].map((text) => ({ index: -1, text }));
  const sources = values.length > 0 ? [...given, ...steps.filter(({ role }) => role !== 'assistant')] : [];
  const holders = holdersOf(
    values.flatMap(digitsOf),
    sources.map(({ text }) => text),
  );
  const firstOf = (value: string): number => {
    const [rarest, ...others] = digitsOf(value)
      .map((digits) => holders.get(digits) as Set<number>)
      .sort((a, b) => a.size - b.size);
    if (!rarest) return -1;
    for (const place of rarest)
      if (others.every((other) => other.has(place))) return sources[place]?.index ?? -1;
    return Infinity;
  };
  const first = new Map(values.map((value) => [value, firstOf(value)]));
  return (value) => first.get(value) ?? Infinity;
}

/** An identifier in a call that nothing earlier holds. Its digits are enough, since prefix and padding may be added. */
export const inventedIdentifier: Detector = function* (run) {
  const firstSource = firstSources(run);
  for (const action of run.actions) {
    for (const [argument, values] of identifiersOf(action)) {
      const invented = values.find((value) => firstSource(value) >= action.step);
      if (!invented) continue;
      yield {
        type: findingType({
          kind: 'invented-identifier',
          tool: action.name,
          argument,
          name: `${action.name} with an invented \`${argument}\``,
          definition: `The value of \`${argument}\` stands in no earlier message or result.`,
          advice: {
            when: `calling ${action.name}`,
            rule: `copy \`${argument}\` from the user or from a tool's result. If you have none, look it up or ask.`,
          },
        }),
        step: action.step,
        reason: `"${invented}" appears nowhere earlier.`,
        call: action,
      };
    }
  }
};
