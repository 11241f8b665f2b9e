import { leavesOf } from '../../core/json.js';
import { uniqueBy } from '../../core/lists.js';
import { argumentOf } from './actions.js';
import { type Finding, findingType } from './detector.js';
import { firstDifference } from './differences.js';
import type { Run } from './run.js';

/** A value that the reference demands and that no trial of its task ever saw. */
export interface Doubt {
  task?: string;
  /** The id of the failure type that its runs get. */
  type: string;
  argument: string;
  value: string;
  trials: number;
}

type Trials = readonly { run: Run; outcome: string; findings: readonly Finding[] }[];

const fewestTrials = 3;
/** Each is looked for in all the trials' text. */
const mostValuesTried = 100;

const suspectReference = findingType({
  kind: 'suspect-reference',
  name: 'The reference wants a value that no run could know',
  definition:
    "Every trial used the value that it was given, and the reference's own appears in none of them.",
  blame: 'reference',
});

const shapeOf = (value: string): string => value.replace(/\d/g, '0');
const digitsOf = (value: string): string => [...value.replace(/\D/g, '')].sort().join('');

/** Other digits in the same layout, so that no rule for rewriting the given value could lead to the right one. */
function rivalsIn({ type, call, right }: Finding): { given: string; right: string } | undefined {
  if (type.kind !== 'wrong-argument' || !type.argument || !call || !right) return undefined;
  const { given, right: wanted } = firstDifference(
    argumentOf(call, type.argument),
    argumentOf(right, type.argument),
  );
  if (typeof given !== 'string' || typeof wanted !== 'string' || wanted.length < 6) return undefined;
  const isRival = shapeOf(given) === shapeOf(wanted) && digitsOf(given) !== digitsOf(wanted);
  return isRival ? { given, right: wanted } : undefined;
}

/** At most one, and only for a task that failed every time, always with one value that a user or a tool supplied. */
export function doubtAbout(trials: Trials): Doubt[] {
  const [first] = trials;
  if (!first?.run.reference || trials.length < fewestTrials) return [];
  if (trials.some(({ outcome }) => outcome !== 'failed')) return [];
  const saw = ({ run }: Trials[number], value: string): boolean =>
    run.steps.some(({ role, text }) => role !== 'assistant' && text.includes(value));
  const used = trials.map(({ findings }) => new Set(findings.flatMap(usesIn)));
  const rivals = trials
    .flatMap(({ findings }) => findings)
    .flatMap((finding) => {
      const pair = rivalsIn(finding);
      const use = `${finding.type.id} ${pair?.given}`;
      return pair && used.every((uses) => uses.has(use)) ? { ...pair, type: finding.type } : [];
    });
  const found = uniqueBy(rivals, ({ type, given, right }) => `${type.id} ${given} ${right}`)
    .slice(0, mostValuesTried)
    .find(({ given, right }) => trials.every((one) => saw(one, given) && !saw(one, right)));
  if (!found) return [];
  const { argument = '' } = found.type;
  return [
    {
      task: first.run.task.id,
      type: suspectReference.id,
      argument,
      value: found.right,
      trials: trials.length,
    },
  ];
}

const usesIn = ({ type, call }: Finding): string[] =>
  type.kind === 'wrong-argument' ? leavesOf(call?.arguments).map((value) => `${type.id} ${value}`) : [];

/** The finding, or in its place one that blames the reference. */
export function doubted(finding: Finding, doubt: Doubt | undefined): Finding {
  if (!doubt || rivalsIn(finding)?.right !== doubt.value) return finding;
  const reason = `${finding.reason} That value appears in none of the task's ${doubt.trials} runs.`;
  return { ...finding, type: suspectReference, reason };
}
