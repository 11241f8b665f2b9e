import type { LessonView } from '../../src/browse/lessons.js';
import type { Lesson } from '../../src/core/lesson.js';
import type { Api } from '../../src/server/api.js';
import { act, type Outcome } from '../acting/work.js';
import { readView, send } from '../api.js';
import { quoted, standing } from '../format.js';
import { go, hrefOf, leadBack, leadOn, replace } from '../location.js';

type Seen = Pick<Lesson, 'id' | 'version' | 'rule' | 'status' | 'pinned'>;
type Change = Omit<Api['patch /lessons/{id}']['input'], 'version'>;

/** The lesson's own address, and where to go once it has been decided on. */
export type Ways = { here: string; onward: string };

export const lessonName = ({ id, rule }: Seen): string => `${quoted(rule)} (${id})`;

/** The versions that this tab has made, each as its lesson's id and its number. */
const madeHere = new Set<string>();

/**
 * Every change names the version that it builds on, so nobody approves words that they have not read. That is
 * the one on the screen, or what the reader's own actions have made of it while this one waited its turn.
 */
function baseOf({ id, version }: Seen): number {
  let base = version;
  while (madeHere.has(`${id} ${base + 1}`)) base++;
  return base;
}

/** Gives the lesson as it then is, and an undo if it was changed. */
async function changing(lesson: Seen, write: (version: number) => Promise<Lesson>) {
  const base = baseOf(lesson);
  const made = await write(base);
  if (made.version === base) return { made };
  madeHere.add(`${made.id} ${made.version}`);
  return { made, undo: () => bringBack(made, base) };
}

const patch = (lesson: Seen, change: Change) =>
  changing(lesson, (version) => send('patch /lessons/{id}', lesson.id, { ...change, version }));

const restore = (lesson: Seen, to: number) =>
  changing(lesson, (version) => send('post /lessons/{id}/rollback', lesson.id, { version, to }));

/** The lesson's latest version, if that is `made` or has brought it back. An undo must drop no later change. */
async function stillAs(made: Seen): Promise<Seen> {
  const now = await readView('lessons/{id}', made.id);
  let version: number | undefined = now.version;
  while (version !== undefined && version > made.version)
    version = now.versions.find((one) => one.version === version)?.restores;
  if (version === made.version) return now;
  throw new Error('The lesson has been changed again since. Restore one of its versions instead.');
}

async function bringBack(made: Seen, version: number): Promise<string> {
  const restored = await restore(await stillAs(made), version);
  return `It is ${standing(restored.made.status)}.`;
}

/** No lesson is ever deleted. */
async function withdrawLesson(made: Seen): Promise<string> {
  await patch(await stillAs(made), { status: 'retired' });
  return 'It is retired.';
}

/** Leads to the lesson, or to the one that says the same already. */
export async function writeLesson(wording: Api['post /lessons']['input']): Promise<Outcome> {
  const from = location.hash;
  const { added, ...lesson } = await send('post /lessons', undefined, wording);
  const name = lessonName(lesson);
  const state = `It is ${standing(lesson.status)}. ${lesson.reason ?? ''}`.trim();
  if (location.hash === from) go(hrefOf(['lessons', lesson.id]));
  if (!added) return { text: `Nothing was saved, since ${name} says that already.\n${state}` };
  return {
    text: `Wrote ${name}.\n${state}`,
    isError: lesson.status === 'quarantined',
    undo: () => withdrawLesson(lesson),
  };
}

/** What others have made of a lesson since a form last saw it, if anything. */
export async function newsOf(seen: LessonView): Promise<{ now: LessonView; news: string } | undefined> {
  const now = await readView('lessons/{id}', seen.id);
  if (now.version === seen.version) return undefined;
  const words = now.text === seen.text ? 'in the same words.' : `and reads: “${now.text}”`;
  const checkOf = ({ check }: LessonView): string =>
    check ? `Its check stops ${check.tool ?? 'a reply'} when: ${check.stopWhen}` : 'It has no check.';
  const lines = [
    `Meanwhile it has become version ${now.version}. It is ${standing(now.status)}, ${words}`,
    checkOf(now) !== checkOf(seen) && checkOf(now),
  ];
  return { now, news: lines.filter(Boolean).join('\n') };
}

export async function rewordLesson(lesson: Seen, wording: Change): Promise<Outcome> {
  const { made, undo } = await patch(lesson, wording);
  if (!undo) return { text: `Nothing was changed in ${lessonName(made)}.` };
  const state = `It is ${standing(made.status)}. ${made.reason ?? ''}`.trim();
  if (wording.status === 'active' && made.status === 'active')
    return {
      text: `Approved ${lessonName(made)} as version ${made.version}.\nAttached agents get it now.`,
      undo,
    };
  return {
    text: `Saved ${lessonName(made)} as version ${made.version}.\n${state}`,
    isError: made.status === 'quarantined',
    undo,
  };
}

const decisions = {
  approve: [{ status: 'active' }, 'Approved', 'Attached agents get it now.'],
  retire: [{ status: 'retired' }, 'Retired', 'No agent gets it now.'],
  pin: [{ pinned: true }, 'Pinned', 'It is never withheld, and only a person retires it.'],
  'approve and pin': [
    { pinned: true },
    'Approved and pinned',
    'Attached agents get it now, and it is never withheld.',
  ],
  unpin: [{ pinned: false }, 'Unpinned', 'It may be withheld, to measure its effect.'],
} as const;

export function decide(lesson: Seen, verb: keyof typeof decisions, { here, onward }: Ways): void {
  const [change, did, consequence] = decisions[verb];
  replace(here);
  const lead = leadOn();
  act(lesson.id, `${verb} ${lessonName(lesson)}`, async () => {
    const { made, undo } = await patch(lesson, change);
    if (made.status !== lesson.status && onward !== here) lead(onward);
    return {
      text: `${did} ${lessonName(made)}.\n${consequence}`,
      undo: undo && (() => undo().finally(() => leadBack(here))),
    };
  });
}

export function removeCheck(lesson: Seen): void {
  const lead = leadOn();
  act(lesson.id, `remove the check of ${lessonName(lesson)}`, async () => {
    const { made, undo } = await patch(lesson, { check: null });
    lead(hrefOf(['lessons', lesson.id]));
    return { text: `Removed the check of ${lessonName(made)}.\nIts words stay, as advice.`, undo };
  });
}

export function rollBack(lesson: Seen, to = lesson.version - 1): void {
  act(lesson.id, `roll ${lessonName(lesson)} back to version ${to}`, async () => {
    const { made, undo } = await restore(lesson, to);
    return {
      text: `Rolled ${lessonName(made)} back to version ${to}.\nIt is ${standing(made.status)}.`,
      undo,
    };
  });
}
