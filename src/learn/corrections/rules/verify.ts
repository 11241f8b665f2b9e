import { fingerprint } from '../../../core/json.js';
import { type Lesson, lessonText } from '../../../core/lesson.js';
import { unique } from '../../../core/lists.js';
import { mapStrings } from '../../../core/map-strings.js';
import { clipped, wholeSentences } from '../../../core/text.js';
import { withoutHomeFolders } from '../../../platform/redaction/home-folders.js';
import { mayHoldSecret } from '../../../platform/redaction/may-hold-secret.js';
import { similarity } from '../../clustering/index.js';
import { wordVector } from '../../clustering/word-vector.js';
import { byTime, type Episode } from '../episodes.js';
import { citing, logsAmong, type Proposal, sharesEvidence } from '../lessons.js';
import type { Note } from '../notes/stored.js';
import type { ProposedRule, RuleMaterial } from './request.js';

/** A rule that stands. Its check is still to be tested. */
export interface Rule extends Proposal {
  episodes: Episode[];
}

const sameWords = 0.8;
const mostCues = 10;

/** The rule as a lesson, or why it is none. `notes` are as the request numbered them. */
export function verified(proposed: ProposedRule, material: RuleMaterial): Rule | string {
  const numbered = (numbers: readonly number[]): Note[] =>
    numbers.flatMap((at) => material.notes[at - 1] ?? []);
  const notes = numbered(proposed.notes);
  const episodes = unique(notes.map(({ episode }) => episode)).sort(byTime);
  const last = episodes.at(-1);
  if (!last) return 'It cites nothing that a person typed.';
  if (!notes.some(({ isStated }) => isStated) && logsAmong(episodes) < 2)
    return 'Nobody stated it as a rule, and it came up in only one log.';
  if (numbered(proposed.against).some(({ episode }) => byTime(episode, last) > 0))
    return 'A later correction reverses it.';
  const content = contentOf(proposed, material);
  if (mayHoldSecret(content)) return 'It seems to hold a secret.';
  const candidate = material.candidates.find(({ id, author }) => id === proposed.id && author === 'model');
  const isSettled = (lesson: Lesson): boolean =>
    lesson.id === proposed.id ||
    sharesEvidence(lesson.evidence, episodes) ||
    (lesson.id !== proposed.reverses &&
      similarity(wordVector(lessonText(lesson)), wordVector(lessonText(content))) >= sameWords);
  // One message can hold two rules, and settling one of them leaves the other a candidate.
  if (!candidate && material.settled.some(isSettled)) return 'A person has already settled a lesson like it.';
  const reversed = material.settled.find(
    ({ id, status }) => id === proposed.reverses && status !== 'retired',
  );
  return {
    id: candidate?.id ?? fingerprint(['correction', 'model', lessonText(content)], 8),
    episodes,
    draft: {
      ...content,
      ...citing(episodes),
      check: proposed.check ?? undefined,
      reason: reversed && `It reverses lesson ${reversed.id}. If you approve it, retire that one.`,
      author: 'model',
    },
  };
}

function contentOf({ when, rule, always, cues, tools }: ProposedRule, { calls }: RuleMaterial) {
  const content = {
    when: clipped(when, 200).replace(/^when |[.,:]$/gi, '') || undefined,
    rule: wholeSentences(rule, 500),
    always,
    cues: always ? [] : unique(cues.map((cue) => clipped(cue, 60)).filter(Boolean)).slice(0, mostCues),
    tools: unique(tools).filter((tool) => calls.some(({ name }) => name === tool)),
  };
  return mapStrings(content, withoutHomeFolders);
}
