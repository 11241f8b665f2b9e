import type { Actor } from '../../core/roles.js';
import { type ActorOptions, dialogueActor, endingOf } from './dialogue.js';

/** One call. The whole reply is the output. */
export function direct(options: ActorOptions): Actor {
  return dialogueActor(options, async (dialogue) => {
    const { text, finish } = await dialogue.next();
    return dialogue.end(text, endingOf[finish]);
  });
}
