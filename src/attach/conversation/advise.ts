import { advised, around, isAdvised } from '../../core/advice.js';
import type { Note } from '../../core/conversation.js';
import { fingerprint } from '../../core/json.js';
import type { Exposure } from '../../core/lesson.js';
import { tagTokens } from '../../learn/write/too-long.js';
import { examplesId } from '../../lessons/examples/index.js';
import { exposureOf } from '../../lessons/holdout/exposure.js';
import { keepingOnly, type Recalled, type RecallOptions } from '../../lessons/recall/index.js';
import { estimateTokens, sum } from '../../platform/models/fit.js';
import type { Insert } from '../../platform/parsing/json-insert.js';
import { type Binding, markOf, unbound } from '../thinking/binding.js';
import type { Conversation } from './conversation.js';
import { personsWords, type UserMessage } from './user-messages.js';

export interface Adviser {
  /** Gives nothing where it could not look. */
  recall(
    input: string,
    options: Omit<RecallOptions, 'meaning' | 'reflections'> & { holdout: number },
  ): Promise<Recalled | undefined>;
  /** Like tasks that went right, in at most `room` tokens. Absent where the owner has not asked for them. */
  examples?(input: string, room: number): Promise<string | undefined>;
  /** For all the notes of a conversation together. */
  maxTokens: number;
  shadow: boolean;
  /** The checks run, so their lessons can wait until they fire. */
  runsChecks?: boolean;
  /** The chance that a lesson which fits is withheld from a conversation. Give 0 where the conversation is not recorded. */
  holdout: number;
  /** After this long, only the last of a request's new messages still gets advice. */
  patienceMs: number;
}

/** Of a conversation that is first seen midway, the first message and this many of the last get advice. */
const mostAtOnce = 8;
/** No lesson fits in less, under its heading. */
const leastTokens = 20;

interface Showing {
  /** Tells apart texts that are alike, where each request holds only its own turn. */
  turn?: number;
  /** Of the notes on messages that are not among the texts, those that the agent has in view. The default is all. */
  inView?(absent: readonly Note[]): readonly Note[];
  /** This many texts stand before a signed block. They get nothing new, and keep only what the block was made with. */
  bound?: { texts: number; had: Binding['had'] };
}

/** Inserts, and the marks of the notes in them. */
export interface Placed {
  inserts: Insert[];
  marks: string[];
}

const ownMark = ({ anchor, text }: Note): string => markOf(anchor, text);
const movedMark = ({ anchor, text }: Note): string => markOf(`moved ${anchor}`, text);
const blank = (anchor: string): Note => ({ anchor, text: '', exposures: [] });

/** Texts that are alike are told apart by their count. */
function anchorsOf(texts: readonly string[], turn?: number): string[] {
  const counts = new Map<string, number>();
  return texts.map((text) => {
    const count = (counts.get(text) ?? 0) + 1;
    counts.set(text, count);
    return fingerprint([text, count, turn], 12);
  });
}

/**
 * The note for each text, and the others in view. A new text gets the lessons that bear on it and are not yet in view.
 * Only the conversation's own notes name the lessons that were withheld.
 */
export function notesFor(
  conversation: Conversation,
  texts: readonly string[],
  adviser: Adviser,
  { turn, inView = (absent) => absent, bound = { texts: 0, had: unbound.had } }: Showing = {},
): Promise<{ notes: Note[]; others: Note[] }> {
  const anchors = anchorsOf(texts, turn);
  const given = conversation.advising.then(async () => {
    const until = Date.now() + adviser.patienceMs;
    const known = new Map(conversation.notes.map((note) => [note.anchor, note]));
    const present = (): Note[] =>
      anchors.flatMap((anchor, at) => {
        const note = known.get(anchor);
        return note?.text && at < bound.texts && !bound.had(ownMark(note)) ? blank(anchor) : (note ?? []);
      });
    const mayMove = (note: Note): boolean =>
      note.text !== '' && (bound.texts === 0 || bound.had(movedMark(note)));
    const here = new Set(anchors);
    const others: Note[] = [];
    for (const note of inView(conversation.notes.filter(({ anchor }) => !here.has(anchor))))
      if (mayMove(note) && tokensOf([...present(), ...others, note]) <= adviser.maxTokens) others.push(note);

    let hasOpened = known.size > 0;
    for (const [at, anchor] of anchors.entries()) {
      if (known.has(anchor)) continue;
      const text = texts[at] ?? '';
      const fromEnd = texts.length - at;
      const isSkipped =
        at < bound.texts || isAdvised(text) || (at > 0 && fromEnd > (Date.now() > until ? 1 : mostAtOnce));
      const words = isSkipped ? undefined : personsWords(text);
      const past = () => ({
        id: conversation.id,
        inView: [...others, ...present()],
        all: [...known.values()],
      });
      const note = { ...blank(anchor), ...(words !== undefined && (await noteOn(words, past(), adviser))) };
      const isOpening = words !== undefined && !hasOpened;
      hasOpened ||= isOpening;
      known.set(anchor, isOpening ? await withExamples(note, words, conversation.id, adviser) : note);
    }
    // Another request of the conversation may have ended meanwhile.
    for (const note of conversation.notes) if (note.madeWith) known.set(note.anchor, note);
    conversation.notes = [...known.values()];
    return { notes: present().map(asGiven), others: others.map(asGiven) };
  });
  conversation.advising = given.catch(() => {});
  return given;
}

const tokensOf = (notes: readonly Note[]): number =>
  sum(notes.map(({ text }) => estimateTokens(advised('', text))));

const wasWithheld = ({ shown, probability }: Exposure): boolean => !shown && probability > 0;
const asGiven = (note: Note): Note => ({
  ...note,
  exposures: note.exposures.filter((one) => !wasWithheld(one)),
});

async function noteOn(
  input: string,
  { id, inView, all }: { id: string; inView: readonly Note[]; all: readonly Note[] },
  { recall, maxTokens, shadow, holdout, runsChecks }: Adviser,
): Promise<Partial<Note>> {
  const given = inView.filter(({ text }) => text);
  const room = maxTokens - tagTokens - tokensOf(given);
  const withheld = all.flatMap(({ exposures }) => exposures.filter(wasWithheld));
  const told = {
    lessons: [...given.flatMap(({ exposures }) => exposures), ...withheld].map(({ lesson }) => lesson),
    text: given.map(({ text }) => text).join('\n'),
  };
  const recalled =
    room < leastTokens
      ? undefined
      : await recall(input, { maxTokens: room, told, earlier: given, holdout, runsChecks });
  if (!recalled?.advice) return {};
  const { lessons, advice, directions } = recalled;
  if (shadow)
    return {
      text: advice,
      directions,
      exposures: lessons.map((lesson) => exposureOf(id, { ...lesson, pinned: false }, 1)),
      shadow,
    };
  const exposures = lessons.map((lesson) => exposureOf(id, lesson, holdout));
  const shown = lessons.filter((_, at) => exposures[at]?.shown);
  return { ...keepingOnly(recalled, shown, input), exposures };
}

/** Examples get the room that the lessons leave, and the holdout draws them as one lesson. */
async function withExamples(
  note: Note,
  input: string,
  conversation: string,
  { examples, maxTokens, shadow, holdout }: Adviser,
): Promise<Note> {
  const found = await examples?.(input, maxTokens - tagTokens - estimateTokens(note.text) - 1);
  if (!found) return note;
  const exposure = exposureOf(conversation, { id: examplesId, version: 1 }, shadow ? 1 : holdout);
  const text = shadow || exposure.shown ? [found, note.text].filter(Boolean).join('\n\n') : note.text;
  return { ...note, text, exposures: [...note.exposures, exposure], ...(shadow && { shadow }) };
}

/**
 * What to add to a request. Where the provider keeps the earlier turns, it has their notes too.
 * Where the host has dropped the opening, the notes on what it dropped move to the first message that is left.
 * Any other message that is gone was reworded, or belonged to a side request, and its note goes with it.
 */
export async function insertsFor(
  conversation: Conversation,
  messages: readonly UserMessage[],
  adviser: Adviser,
  {
    isKeptByProvider,
    hasReplies,
    binding,
  }: { isKeptByProvider: boolean; hasReplies: boolean; binding: Binding },
): Promise<Placed> {
  const trimmed: Showing['inView'] = (absent) =>
    hasReplies && absent[0] === conversation.notes[0] ? absent : [];
  const bound = {
    texts: messages.filter(({ path }) => Number(path[1]) < binding.at).length,
    had: binding.had,
  };
  const showing = isKeptByProvider ? { turn: conversation.turns } : { inView: trimmed, bound };
  const { notes, others } = await notesFor(
    conversation,
    messages.map(({ text }) => text),
    adviser,
    showing,
  );
  if (adviser.shadow) return { inserts: [], marks: [] };
  const shown = (some: readonly Note[]): Note[] => some.filter(({ text, shadow }) => text && !shadow);
  const stranded = isKeptByProvider || messages.length === 0 ? [] : others;
  const inserts = messages.flatMap(({ path }, at) => {
    const moved = at === 0 ? stranded : [];
    const { before } = around(shown([...moved, notes[at] as Note]));
    // A direction is about its own request, and does not move.
    const { after } = around(shown([notes[at] as Note]));
    return before || after ? { path, before, after } : [];
  });
  const inView = isKeptByProvider ? conversation.notes : notes;
  return { inserts, marks: [...shown(inView).map(ownMark), ...shown(stranded).map(movedMark)] };
}
