import type { CheckCounts, Findings, ShownStumble } from '../../../src/browse/findings.js';
import type { TypesToFix, TypeToFix } from '../../../src/browse/fixes.js';
import type { ListedLesson } from '../../../src/browse/lessons.js';
import type { Sighting } from '../../../src/browse/sightings.js';
import { inUse } from '../../../src/core/lesson.js';
import type { Fix } from '../../../src/core/taxonomy.js';
import type { SupportedLesson } from '../../../src/learn/corrections/summary.js';
import { compact, counted, percent, whole } from '../../format.js';

export interface FixingLesson extends ListedLesson {
  /** The back-test of its present check, once that has been done. */
  test?: CheckCounts;
}

/** One thing to fix. */
export interface Item {
  key: string;
  title: string;
  /** The id of its failure type. */
  type?: string;
  /** How large it is: a figure, and what that means. */
  size: [figure: string, note: string];
  evidence: {
    /** It changes with the evidence. */
    version?: string;
    sighting?: Sighting & { answer?: string };
    said?: SupportedLesson['quotes'];
  };
  lessons: FixingLesson[];
  fix?: Fix;
  /** Why it has no fix, for where it has none. */
  lack: string;
}

export interface Group {
  title: string;
  about: string;
  items: Item[];
  /** It is found in every run, whatever the page's time range. */
  isOfAllTime?: boolean;
}

/** Causes of failures come first. Where no run has failed, what people said and what was wasted is better evidence. */
export function groupsOf(
  { types, failures }: TypesToFix,
  all: readonly ListedLesson[],
  findings?: Findings,
): Group[] {
  const { corrections = [], stumbles = [], checks = [] } = findings ?? {};
  const lessons = all.filter(({ status }) => inUse.includes(status)).map((lesson) => tested(lesson, checks));
  const hasFailures = types.some(({ count }) => count > 0);
  // Where the type's lesson stands for the stumble's, they are one thing to fix.
  const isUnderType = (stumble: ShownStumble): boolean =>
    types.some(({ id }) => stumble.types.includes(id) && lessons.some(({ type }) => type === id));
  const ofTypes: Group = {
    title: hasFailures ? 'Causes of failure' : 'Suspected faults',
    about: hasFailures
      ? 'Those that decided the most failures first'
      : 'No verdict says that these made a run fail',
    items: types.map((type) => typeItem(type, failures, lessons)),
  };
  const others: Group[] = [
    {
      title: 'Repeated corrections',
      about: 'What people had to tell the agent, the most often first',
      items: corrections.flatMap((correction) => correctionItem(correction, lessons) ?? []),
      isOfAllTime: true,
    },
    {
      title: 'Stumbles',
      about: 'Steps that go wrong in run after run, even where the agent recovers. The costliest first',
      items: stumbles.filter((one) => !isUnderType(one)).map((one) => stumbleItem(one, all, lessons)),
      isOfAllTime: true,
    },
  ];
  return hasFailures ? [ofTypes, ...others] : [...others, ofTypes];
}

function tested(lesson: ListedLesson, checks: readonly CheckCounts[]): FixingLesson {
  const { tool, stopWhen } = lesson.check ?? {};
  const test = checks.find(
    ({ id, check }) => id === lesson.id && check.tool === tool && check.stopWhen === stopWhen,
  );
  return { ...lesson, test };
}

const evidenceOf = (sighting: Item['evidence']['sighting']): Item['evidence'] => ({
  version: sighting?.trajectory,
  sighting,
});

const sentenceOf = (parts: readonly (string | false)[]): string => parts.filter(Boolean).join(' · ');

function typeItem(type: TypeToFix, failures: number, lessons: readonly FixingLesson[]): Item {
  const { id, name, count, suspected, subAgents, example, fix, blame } = type;
  const [figure = '', ...notes] = [
    count > 0 && counted(count, 'failed run'),
    count > 0 && `${percent(count / failures)} of failures`,
    suspected > 0 && counted(suspected, 'suspected run'),
    subAgents > 0 && counted(subAgents, 'sub-agent'),
  ].filter((part) => part !== false);
  return {
    key: `type ${id}`,
    title: name,
    type: id,
    size: [figure, sentenceOf(notes)],
    evidence: evidenceOf(example),
    lessons: lessons.filter((lesson) => lesson.type === id),
    fix,
    lack: blame
      ? `The ${blame} is at fault, so a lesson would not help.`
      : 'No lesson or other fix aims at this.',
  };
}

function correctionItem(
  { id, messages, logs, quotes }: SupportedLesson,
  lessons: readonly FixingLesson[],
): Item | undefined {
  const lesson = lessons.find((one) => one.id === id);
  return (
    lesson && {
      key: `correction ${id}`,
      title: lesson.rule,
      size: [`Said ${counted(messages, 'time')}`, `in ${counted(logs, 'log')}`],
      evidence: { version: `${messages}`, said: quotes },
      lessons: [lesson],
      lack: '',
    }
  );
}

function stumbleItem(
  stumble: ShownStumble,
  all: readonly ListedLesson[],
  lessons: readonly FixingLesson[],
): Item {
  const { id, name, types, runs, subAgents = 0, steps, tokens, example, hasFix } = stumble;
  const stored = all.find((lesson) => lesson.id === id);
  const unwritten = hasFix
    ? 'The runs show a way past it, and learning has not made that a lesson.'
    : 'The runs show no common way past it, so learning writes no lesson.';
  const places = [runs > 0 && counted(runs, 'run'), subAgents > 0 && counted(subAgents, 'sub-agent')];
  return {
    key: `stumble ${id}`,
    title: name,
    size: [
      `${whole(steps)} wasted steps`,
      sentenceOf([`in ${places.filter(Boolean).join(' and ')}`, `about ${compact(tokens)} tokens`]),
    ],
    evidence: evidenceOf(example),
    lessons: lessons.filter((lesson) => lesson.id === id || types.includes(lesson.type ?? '')),
    lack: stored ? `Its lesson is ${stored.status}.` : unwritten,
  };
}
