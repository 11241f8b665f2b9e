import type { ReactNode } from 'react';
import type { FollowedLesson } from '../../src/browse/findings.js';
import { approved } from '../../src/core/lesson.js';
import type { Period } from '../../src/learn/stumbles/since-approval.js';
import { fisher } from '../../src/platform/statistics/fisher.js';
import { useView } from '../api.js';
import { counted, day, percent, whole } from '../format.js';
import { analysisOf, useAnalysis, useFindings } from '../frame/context.js';
import { hrefOf } from '../location.js';
import { Badge } from '../parts/badge.js';
import { Card } from '../parts/layout.js';
import { Prose } from '../parts/text.js';
import { type Course, courseOf } from '../types/course.js';

const mostShown = 8;
const level = 0.05;

/** For each approved lesson whose mistake code can tell. The worst news comes first. */
export function CameBack(): ReactNode {
  const analysis = useAnalysis();
  const lessons = useView('lessons').data ?? [];
  const rows = (useFindings()?.followed ?? []).flatMap((followed) => {
    const lesson = lessons.find(({ id, status }) => id === followed.id && approved.includes(status));
    const { back } = analysisOf(analysis, lesson?.type ?? '') ?? {};
    const returned = back && back.since > followed.since ? courseOf({ back }) : undefined;
    return lesson ? { lesson, ...(returned ?? courseSince(followed)) } : [];
  });
  if (rows.length === 0) return null;
  rows.sort((a, b) => a.rank - b.rank);
  return (
    <Card
      title="Did it come back?"
      aside="Before and after approval. That is no proof, since other things change too"
      flush
    >
      {rows.slice(0, mostShown).map(({ lesson, label, tone, detail }) => (
        <div key={lesson.id} className="row">
          <div className="line spread top">
            <a className="row-link clamp" href={hrefOf(['lessons', lesson.id])}>
              <Prose text={lesson.text.replace(/\nExample: .*/s, '')} />
            </a>
            <Badge tone={tone}>{label}</Badge>
          </div>
          <span className="muted small">{detail}</span>
        </div>
      ))}
      {rows.length > mostShown && (
        <p className="row muted small">
          And {counted(rows.length - mostShown, 'more lesson')}, with news that is no worse.
        </p>
      )}
    </Card>
  );
}

const shareText = ({ runs, mistaken }: Period): string =>
  runs === 0 ? 'no run' : `${whole(mistaken)} of ${counted(runs, 'run')} (${percent(mistaken / runs)})`;

function courseSince(followed: FollowedLesson): Course {
  const { since, before, after, stopped, overridden, unexamined } = followed;
  const later =
    after.runs > 0 ? `, and in ${shareText(after)} since.` : '. No run that it bears on has come since.';
  const sentences = [
    `The mistake came in ${shareText(before)} before ${day(since)}${later}`,
    after.mistaken === 0 &&
      after.mistakes > 0 &&
      `Sub-agents made it ${counted(after.mistakes, 'time')} since.`,
    unexamined > 0 && `Learning has not examined ${whole(unexamined)} of the later runs.`,
    stopped > 0 &&
      `Its check stopped the agent ${counted(stopped, 'time')}, and was overridden ${counted(overridden, 'time')}.`,
  ];
  return { ...changeSince(followed), detail: sentences.filter(Boolean).join(' ') };
}

/** A fall counts only where it is more than chance, and no run that might show the mistake is unexamined. */
function changeSince({ before, after, unexamined }: FollowedLesson): Omit<Course, 'detail'> {
  const proportion = ({ mistaken, runs }: Period) => ({ hits: mistaken, total: runs });
  const isLower = after.mistaken * before.runs < before.mistaken * after.runs;
  const hasFallen = isLower && unexamined === 0 && fisher(proportion(before), proportion(after)) < level;
  if (after.mistakes > 0)
    return hasFallen
      ? { label: 'Less often', tone: 'good', rank: 3 }
      : { label: 'Still happens', tone: 'bad', rank: 1 };
  return hasFallen
    ? { label: 'Not seen since', tone: 'good', rank: 4 }
    : { label: 'Too soon to say', tone: 'plain', rank: 2 };
}
