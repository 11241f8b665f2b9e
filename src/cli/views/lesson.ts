import type { ShownLesson } from '../../browse/show.js';
import { defaultAdviceTokens } from '../../core/advice.js';
import { canonical } from '../../core/json.js';
import { inUse, type Lesson, type LessonCheck, lessonText } from '../../core/lesson.js';
import { clipped } from '../../core/text.js';
import { tooLongFor } from '../../learn/write/too-long.js';
import { liftText } from '../../lessons/holdout/act-on.js';
import type { ShownProof } from '../../prove/proofs.js';
import { type Page, paragraphs } from './page.js';
import { proofLine } from './proof.js';
import { creditOf, runName, shortId } from './runs.js';

const mostCited = 8;

export const checkLine = ({ tool = 'a reply', stopWhen }: LessonCheck): string =>
  `Stops ${tool} when: ${stopWhen}`;

/** What a lesson tells people and not the agent. */
export function lessonNotes(lesson: Lesson): string[] {
  const { quote, toolFix, rule, reason, status, evidence, check, afterError } = lesson;
  const tooLong = inUse.includes(status) ? tooLongFor(defaultAdviceTokens, lesson) : undefined;
  const pruned = evidence.filter((one) => one.pruned).length;
  const isRepeated = quote?.stance === 'enforces' && rule.includes(quote.line.slice(0, 40));
  return [
    ...(check ? [checkLine(check)] : []),
    ...(afterError ? [`Given after the error: ${afterError.says}`] : []),
    ...(reason ? [`It is ${status}. ${reason}`] : []),
    ...(tooLong ? [`It is not served by default. ${tooLong}`] : []),
    ...(quote && !isRepeated ? [`It ${quote.stance} this line of your prompt: "${quote.line}"`] : []),
    ...(toolFix ? [`Better fixed in the tool: ${toolFix}`] : []),
    ...(pruned > 0 ? [`Evidence that has been pruned: ${pruned} of ${evidence.length}.`] : []),
  ];
}

/** Its id, status and author, and under them its text. */
export function lessonEntry(lesson: Lesson & { proof?: ShownProof }, indent = ''): string[] {
  const { proof, reason } = lesson;
  // A proof that changed the status is already in the reason.
  const isNews = proof && (proof.stale.length > 0 || !reason?.includes(liftText(proof.lift)));
  const text = [
    ...lessonText(lesson).split('\n'),
    ...lessonNotes(lesson),
    ...(isNews ? [proofLine(proof)] : []),
  ];
  return [
    `${indent}${lesson.id}  ${lesson.status}, ${lesson.pinned ? 'pinned, ' : ''}${lesson.always ? 'always, ' : ''}${creditOf(lesson)}`,
    ...text.map((line) => `${indent}  ${line}`),
  ];
}

export function lessonView(lesson: ShownLesson, { width }: Page, notes: readonly string[] = []): string {
  const { id, version, status, type, typeName, versions, tools = [], cues = [] } = lesson;
  const recalledFor = lesson.always ? 'every request' : cues.join(', ');
  const cited = lesson.cited.filter(({ pruned }) => !pruned);
  const evidence = cited
    .slice(0, mostCited)
    .map((run) => `  ${shortId(run.trajectory)}  ${runName(run)} step ${run.step}`);
  const history = versions.flatMap((one, at) => [
    `  ${one.version}  ${one.status}, ${one.restores ? `as version ${one.restores}` : creditOf(one)}: ${clipped(lessonText(one), width - 35)}`,
    ...checkChange(one, versions[at - 1]),
  ]);
  const sections = [
    [`Lesson ${id}, version ${version}: ${status}, ${creditOf(lesson)}`],
    lessonEntry(lesson).slice(1),
    notes,
    [
      type ? `Failure type: ${typeName ? `${typeName} (${type})` : type}` : '',
      tools.length > 0 ? `Tools: ${tools.join(', ')}` : '',
      recalledFor ? `Given for: ${recalledFor}` : '',
    ].filter(Boolean),
    cited.length > 0
      ? [
          'Evidence',
          ...evidence,
          ...(cited.length > mostCited ? [`  and ${cited.length - mostCited} more`] : []),
        ]
      : [],
    lesson.proofs.length > 0
      ? [
          'Tests',
          ...lesson.proofs.map(
            (proof) =>
              `  ${proof.lessons.length > 1 ? 'Tested with other lessons. ' : ''}${proofLine(proof)}`,
          ),
        ]
      : [],
    versions.length > 1 ? ['Versions', ...history] : [],
  ];
  return paragraphs(sections, width);
}

function checkChange({ check }: Lesson, earlier?: Lesson): string[] {
  if (canonical(check) === canonical(earlier?.check)) return [];
  return [`     ${check ? checkLine(check) : 'Its check is removed.'}`];
}
