import { clipped } from '../../core/text.js';
import type { CountedType, LearnReport, ReportedType } from '../../learn/report/fields.js';
import type { Skipped } from '../../traces/format.js';
import { recordsSkipped } from '../../traces/skipped.js';
import { recurrenceLines } from './backtest.js';
import { causeLines, isCause, toSettleLines } from './learn-causes.js';
import { correctionSections } from './learn-corrections.js';
import { overview } from './learn-overview.js';
import { sinceApprovalLines, stumbleSections, taughtStumbles } from './learn-stumbles.js';
import { lessonNotes } from './lesson.js';
import { modelWork } from './model-work.js';
import { type Page, paragraphs } from './page.js';
import { runName } from './runs.js';
import { counted } from './text.js';
import { trendsView } from './trends.js';

/** Types past this many get one line each. */
const inFull = 12;
const mostOthers = 8;

type Options = Partial<Page> & { skipped?: Skipped[] };

/** The report as plain text, the same in a terminal and in a pipe but for its width. */
export function learnView(report: LearnReport, { width = 100, skipped = [] }: Options = {}): string {
  const { types } = report;
  const stumbles = stumbleSections(report, width);
  // A model's causes lead. A detector's types are only symptoms, so they follow the stumbles.
  const hasCauses = types.some(isCause);
  const sections = [
    overview(report),
    unread(skipped),
    ...correctionSections(report),
    ...(hasCauses ? [] : stumbles),
    titleOfTypes(report),
    ...types.slice(0, inFull).map((type, at) => [heading(type, at, width), ...details(type, report)]),
    types.slice(inFull).map((type, at) => heading(type, inFull + at, width)),
    toSettleLines(report),
    ...(hasCauses ? stumbles : []),
    otherChecks(report),
    sinceApprovalLines(report),
    recurrenceLines(report.checks),
    ...trendsView(report.trends, types, width),
    others('Errors that the agent recovered from', report, (type) => isRecovered(type)),
    others(
      hasCauses ? 'Also seen by the detectors' : 'Also seen, but not the cause of any failure',
      report,
      (type) => !isRecovered(type),
    ),
    report.suspectReferences
      .slice(0, mostOthers)
      .map(({ task = 'without an id', argument, value, trials }) => {
        return `Check the reference of task ${task}: "${value}" in \`${argument}\` appears in none of its ${trials} runs.`;
      }),
    guesses(report),
    modelWork(report),
    closing(report),
  ];
  return paragraphs(sections, width);
}

function titleOfTypes(report: LearnReport): string[] {
  const { types, stumbles } = report;
  if (types.some(isCause)) return ['What to fix first'];
  const followsStumbles = taughtStumbles(report).length > 0 || stumbles.some(({ lesson }) => lesson === null);
  return types.length > 0 && followsStumbles ? ['Failure types'] : [];
}

export function unread(skipped: readonly Skipped[]): string[] {
  const records = skipped.filter(({ isOtherFile }) => !isOtherFile);
  const others = skipped.filter(({ isOtherFile }) => isOtherFile);
  const under = (title: string, rows: readonly string[]): string[] =>
    rows.length > 0 ? [title, ...rows.slice(0, mostOthers).map((row) => `   ${row}`)] : [];
  return [
    ...under(
      `${counted(recordsSkipped(records), 'record')} could not be read`,
      records.map(({ file, line, reason }) => `${file}:${line}: ${reason}`),
    ),
    ...under(
      `Skipped ${counted(others.length, 'other file')}`,
      others.map(({ file, reason }) => `${file}: ${reason}`),
    ),
  ];
}

function heading(
  { name, count, suspected, tasks, decisive, labels }: CountedType,
  at: number,
  width: number,
): string {
  const isAside = count > 0 && decisive === 0 && labels.code + labels.person === 0;
  const size = `${isAside ? 'a secondary fault in ' : ''}${counted(count + suspected, 'run')}, ${counted(tasks, 'task')}`;
  const room = width - size.length - 5;
  return `${String(at + 1).padEnd(3)}${clipped(name, room).padEnd(room)}  ${size}`;
}

function details(type: CountedType, report: LearnReport): string[] {
  const { count, decisive, suspected, seen, examples, labels, modelJudged, subAgents = 0 } = type;
  if (count + suspected + subAgents === 0) return ['   Pinned. No run has it.'];
  const lesson = lessonLines(type.id, type.lessons, report);
  if (isCause(type)) {
    const refusal = report.screened?.some((one) => one.type === type.id) ? [noLesson(type, report)] : [];
    return causeLines(type, report, [...lesson, ...refusal]).map((line) => `   ${line}`);
  }
  const facts = [
    decisive < count &&
      (decisive > 0 ? `The first fault in ${decisive} of them.` : 'Always after another fault.'),
    suspected > 0 && `${suspected} of them with no verdict.`,
    subAgents > 0 && `Also in ${counted(subAgents, 'sub-agent')}.`,
    modelJudged > 0 && `${modelJudged} of them failed only in a model's opinion.`,
    labels.model > 0 &&
      `${labels.model} labelled by a model${labels.carried > 0 ? `, ${labels.carried} of those carried over from similar runs` : ''}.`,
    labels.person > 0 && `${labels.person} labelled by a person.`,
    seen.passed > 0 && `Also seen in ${counted(seen.passed, 'passed run')}.`,
  ].filter(Boolean);
  return [
    type.kind === undefined && clipped(type.definition, 300),
    ...examples.slice(0, 1).map(cited),
    facts.join(' '),
    ...(lesson.length > 0 ? lesson : [noLesson(type, report)]),
  ].flatMap((line) => (line ? `   ${line}` : []));
}

function cited({ step, reason, beside, ...run }: CountedType['examples'][number]): string {
  const pass = beside?.trial === undefined ? '' : ` Attempt ${beside.trial} passed.`;
  return `${runName(run)} step ${step}: ${clipped(reason, 600)}${pass}`;
}

function noLesson({ id, blame, kind }: CountedType, { screened }: LearnReport): string {
  const refused = screened?.find(({ type }) => type === id);
  if (blame) return `No lesson: the ${blame} is at fault.`;
  if (refused) return `No lesson: the one that the model wrote was rejected. ${refused.reason}`;
  return kind === undefined ? 'No lesson yet.' : 'No lesson: the cause cannot be found without a model.';
}

/** A lesson is spelt out under its own type, or under this one where its own is not shown in full. */
function lessonLines(type: string, ids: readonly string[], report: LearnReport): string[] {
  const { lessons, types } = report;
  return ids.flatMap((id) => {
    const lesson = lessons.find((one) => one.id === id);
    if (!lesson) return [];
    const marks = [
      lesson.author !== 'code' && `by a ${lesson.author}`,
      lesson.status !== 'candidate' && lesson.status,
    ].filter(Boolean);
    const label = `Lesson ${id}${marks.length > 0 ? ` (${marks.join(', ')})` : ''}`;
    const isElsewhere =
      taughtStumbles(report).some((one) => one.lesson === id) ||
      (lesson.type !== type && types.slice(0, inFull).some((one) => one.id === lesson.type));
    return isElsewhere
      ? [`${label} covers this too.`]
      : [...`${label}: ${lesson.text}`.split('\n'), ...lessonNotes(lesson)];
  });
}

/** Checks that no type above shows, such as those for rules of the prompt that no run has broken yet. */
function otherChecks({ lessons, types, corrections }: LearnReport): string[] {
  const corrected = corrections?.lessons.map(({ id }) => id) ?? [];
  const shown = [...types.slice(0, inFull).flatMap((type) => type.lessons), ...corrected];
  const rest = lessons.filter(({ id, check, author }) => check && author === 'model' && !shown.includes(id));
  const rows = rest.slice(0, mostOthers).map(({ id, text }) => `   ${id}  ${clipped(text, 400)}`);
  const more =
    rest.length > mostOthers
      ? [`   and ${rest.length - mostOthers} more, which \`unrepeat lessons list\` shows`]
      : [];
  return rows.length > 0 ? ['More checks that passed their back-test', ...rows, ...more] : [];
}

const isRecovered = ({ seen }: ReportedType): boolean =>
  seen.recovered * 2 > seen.failed + seen.passed + seen.unknown;

function others(title: string, report: LearnReport, test: (type: ReportedType) => boolean): string[] {
  const total = ({ seen }: ReportedType): number => seen.failed + seen.passed + seen.unknown;
  const shownAsStumbles = taughtStumbles(report).flatMap(({ types }) => types);
  const found = report.otherFindings
    .filter((type) => test(type) && !shownAsStumbles.includes(type.id))
    .sort((a, b) => total(b) - total(a));
  if (found.length === 0) return [];
  // The detectors count runs before a model judges them, so some may be unjudged here and nowhere else.
  const hasUnjudged = report.unknown > 0 || found.some(({ seen }) => seen.unknown > 0);
  const columns = (['failed', 'passed', 'unknown'] as const).slice(0, hasUnjudged ? 3 : 2);
  const rows = found.slice(0, mostOthers).flatMap((type) => [
    `   ${columns
      .map((column) => type.seen[column])
      .join('/')
      .padEnd(
        7,
      )} ${type.name}${type.seen.subAgents ? ` (and in ${counted(type.seen.subAgents, 'sub-agent')})` : ''}`,
    ...lessonLines(type.id, type.lesson ? [type.lesson] : [], report).map((line) => `           ${line}`),
  ]);
  const rest =
    found.length > mostOthers ? [`   and ${found.length - mostOthers} more, which --json lists`] : [];
  return [`${title} (in ${columns.join('/').replace('unknown', 'unjudged')} runs)`, ...rows, ...rest];
}

function guesses({ tools, failures, passes }: LearnReport): string[] {
  if (failures + passes === 0) return [];
  const guessed = tools.filter(({ basis }) => basis === 'name' || basis === 'passes');
  const row = (label: string, names: readonly string[]): string[] =>
    names.length > 0 ? [`   ${label}: ${names.join(', ')}`] : [];
  const named = (writes: boolean): string[] =>
    guessed.filter((tool) => tool.writes === writes).map(({ name }) => name);
  const free = tools.flatMap(({ name, writes, free }) =>
    writes ? free.map((argument) => `${name}.${argument}`) : [],
  );
  const rows = [...row('Writes', named(true)), ...row('Reads', named(false))];
  return [
    ...(rows.length > 0
      ? [
          'unrepeat guessed which tools change something. Correct a wrong guess with --reads or --writes.',
          ...rows,
        ]
      : []),
    ...(free.length > 0
      ? [`Arguments that are not compared, because they vary among passed runs: ${free.join(', ')}`]
      : []),
  ];
}

function closing({ lessons, withdrawn, types }: LearnReport): string[] {
  const count = (change: string): number => lessons.filter((lesson) => lesson.change === change).length;
  const changes = [
    `${count('added')} new`,
    count('updated') > 0 && `${count('updated')} updated`,
    count('spared') > 0 && `${count('spared')} left unchanged after being edited, approved or retired`,
    withdrawn.length > 0 && `${withdrawn.length} withdrawn`,
  ].filter(Boolean);
  const caveat = lessons.some(({ status }) => status === 'candidate')
    ? ' A candidate is not yet approved, or shown to help.'
    : '';
  const summary = `${counted(lessons.length, 'lesson')}: ${changes.join(', ')}.${caveat}`;
  const reading = '`unrepeat show RUN` prints a run in full. RUN is its id, or TASK/ATTEMPT.';
  return types.length > 0 ? [reading, summary] : [summary];
}
