import { fingerprint } from '../../core/json.js';
import type { Conversation } from '../conversation/conversation.js';
import type { SignedBlock } from './signed-blocks.js';

/** What a request's last signed block allows. It covers all before it, so the earlier blocks say nothing more. */
export interface Binding {
  /** The index of the block's message, or -1. Nothing new may go into the messages before it. */
  at: number;
  /** Whether the note with this mark was in the request that the block answered. */
  had(mark: string): boolean;
}

export const unbound: Binding = { at: -1, had: () => false };

/** Names a note's words in their place. */
export const markOf = (anchor: string | undefined, text: string): string => fingerprint([anchor, text], 12);

const madeWith = ({ notes }: Conversation, block: string): readonly string[] | undefined =>
  notes.find(({ anchor }) => anchor === block)?.madeWith;

export function bindingOf(
  conversation: Conversation,
  last: SignedBlock | undefined,
  replies: number,
): Binding {
  if (!last) return unbound;
  const marks = madeWith(conversation, last.id);
  // Where no response showed its signatures, all we know is whether we saw every reply being made.
  const sawAll = replies <= conversation.turns && !conversation.notes.some((note) => note.madeWith);
  return { at: last.path[1], had: (mark) => marks?.includes(mark) ?? sawAll };
}

const mostRemembered = 100_000;

/** The conversation in which each recent block was made. */
export class BlockOrigins {
  readonly #conversations = new Map<string, string>();

  record(conversation: Conversation, blocks: readonly string[], marks: readonly string[]): void {
    if (blocks.length === 0) return;
    conversation.notes = [
      ...conversation.notes.filter(({ anchor }) => !blocks.includes(anchor)),
      ...blocks.map((anchor) => ({ anchor, text: '', exposures: [], madeWith: marks })),
    ];
    for (const block of blocks) this.#conversations.set(block, conversation.id);
    for (const oldest of this.#conversations.keys()) {
      if (this.#conversations.size <= mostRemembered) break;
      this.#conversations.delete(oldest);
    }
  }

  /** A reply that is made again starts a new conversation. That takes over the notes which its blocks were made with. */
  async inherit(
    branch: Conversation,
    last: SignedBlock | undefined,
    find: (id: string) => Promise<Conversation>,
  ): Promise<void> {
    const id = last && this.#conversations.get(last.id);
    if (!last || id === undefined || id === branch.id || branch.notes.length > 0) return;
    const origin = await find(id);
    const end = origin.notes.findIndex(({ anchor }) => anchor === last.id);
    const marks = madeWith(origin, last.id) ?? [];
    branch.notes = origin.notes.slice(0, end + 1);
    branch.interventions = origin.interventions.filter(({ anchor, note }) =>
      marks.includes(markOf(anchor, note)),
    );
  }
}
