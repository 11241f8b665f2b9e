import { lessonText } from '../../core/lesson.js';
import type { Store } from '../../core/store.js';
import { clipped } from '../../core/text.js';
import type { Step } from '../../core/trial.js';
import { type Candidate, candidatesIn } from '../../lessons/review/candidates.js';
import { excerptOf } from '../../lessons/review/excerpts.js';
import { stopsText } from '../../lessons/review/stops.js';
import { teamFileName } from '../../lessons/team/team-file.js';
import { readTeamLessons, trustLessons } from '../../lessons/team/trust.js';
import { lessonNotes } from '../views/lesson.js';
import { creditOf, shortId } from '../views/runs.js';
import { counted } from '../views/text.js';
import type { Terminal } from './questions.js';

/** Each answer is stored at once, so leaving loses none. */
export async function reviewCandidates(store: Store, terminal: Terminal): Promise<void> {
  const candidates = await candidatesIn(store);
  for (const [at, candidate] of candidates.entries()) {
    terminal.show(screenOf(candidate, `Lesson ${at + 1} of ${candidates.length}`, terminal.width));
    const choice = await terminal.choose('Approve it?', ['yes', 'no', 'later', 'quit'], 'later', 'quit');
    if (choice === 'quit') return;
    // The version that was shown is edited, so one that a hook has relearned meanwhile is not approved unread.
    if (choice !== 'later')
      await store.lessons.edit(candidate.lesson, { status: choice === 'yes' ? 'active' : 'retired' });
  }
}

function screenOf({ lesson, runs, evidence, stops }: Candidate, heading: string, width: number): string[][] {
  const indented = (line: string): string => `  ${line}`;
  // A person's words are the evidence, so they get more than a line.
  const lengthOf = ({ role, declined }: Step): number => (role === 'user' || declined ? 300 : width - 22);
  const excerpts = evidence.flatMap(({ trajectory, steps }) =>
    steps.map(
      (step, at) => `  ${at === 0 ? shortId(trajectory) : '        '}  ${excerptOf(step, lengthOf(step))}`,
    ),
  );
  const stopped =
    stops?.examples.map((call) => `  Worked, but would be stopped: ${clipped(call, width - 32)}`) ?? [];
  return [
    [`${heading}: ${lesson.id}, ${creditOf(lesson)}${lesson.always ? ', for every request' : ''}`],
    lessonText(lesson).split('\n').map(indented),
    [...lessonNotes(lesson), ...(stops ? [stopsText(stops), ...stopped] : [])],
    excerpts.length > 0
      ? [`It cites ${counted(runs, 'log')}${runs > evidence.length ? ', such as' : ''}:`, ...excerpts]
      : [],
  ];
}

export async function reviewTeamFile(store: Store, file: string, terminal: Terminal): Promise<void> {
  const team = await readTeamLessons(file);
  const entries = [...team.drafts].map(([id, draft]) =>
    [
      ...lessonText(draft).split('\n'),
      ...(draft.direction ? [draft.direction] : []),
      ...lessonNotes({ ...draft, id, version: 1 }),
    ].map((line) => `  ${line}`),
  );
  terminal.show([
    [`${teamFileName} is new or has changed. It holds ${counted(entries.length, 'lesson')}:`],
    ...entries,
  ]);
  if ((await terminal.choose('Trust it?', ['yes', 'no'], 'no')) === 'yes') await trustLessons(store, team);
}
