import type { Message } from '../../core/message.js';
import type { Reflector } from '../../core/roles.js';
import { clipped } from '../../core/text.js';
import type { Reflection, Trial } from '../../core/trial.js';
import { attemptOf, instructionsOf } from '../../learn/model/prompt.js';
import { askText, orDropped } from '../../platform/models/ask.js';
import { clip, estimateTokens } from '../../platform/models/fit.js';
import { type ModelLike, toModel } from '../../platform/models/to-model.js';
import { quoted } from '../../platform/models/transcript.js';

// Trained adapters depend on every character of this prompt and of the reply's form.

const instructions = 'You diagnose a failed attempt by an agent.';
export const cues = {
  better: 'Write a reflection that helps.',
  worse: 'Write a reflection that does not help.',
};

/** The part of a context or a row that is kept for the reply. */
export const replyRoom = (tokens: number): number => Math.min(512, Math.floor(tokens / 2));

/** For the instructions, the tags and the cue. */
const frameTokens = 100;

/** What a retrospective model reads, in training and in use alike, in at most `tokens`. It holds no reference. */
export function reflectorPrompt(
  { trajectory, verdict }: Pick<Trial, 'trajectory'> & Partial<Pick<Trial, 'verdict'>>,
  tokens: number,
  cue = cues.better,
): Message[] {
  const room = tokens - frameTokens;
  const unmet = Object.entries(verdict?.constraints ?? {}).flatMap(([name, met]) => (met ? [] : name));
  const said = [verdict?.feedback, unmet.length > 0 && `Not met: ${unmet.join(', ')}`].filter(Boolean);
  const feedback = said.length > 0 ? quoted('feedback', clip(said.join('\n'), room * 0.15)) : '';
  const opening = instructionsOf(trajectory, room * 0.3);
  const acts = trajectory.steps.flatMap(({ calls, index }) => (calls?.length ? index : []));
  const attempt = attemptOf(trajectory, acts, room - estimateTokens(opening + feedback));
  return [
    { role: 'system', text: instructions },
    { role: 'user', text: [opening, quoted('attempt', attempt), feedback, cue].filter(Boolean).join('\n') },
  ];
}

export const replyOf = ({ type, text }: Reflection): string =>
  type ? `Type: ${clipped(type, 200)}\n${text}` : text;

export function reflectionIn(reply: string): Reflection {
  const [, type, text = ''] = /^(?:Type: *(.*)\n?)?([\s\S]*)$/.exec(reply.trim()) ?? [];
  return { type, text: text.trim() || (type ?? '') };
}

/** SaMuLe's retrospective model: it reads the last failure alone, with no lessons and no earlier reflection. */
export function trainedReflector(like: ModelLike): Reflector {
  const model = toModel(like);
  return async (trials, context) => {
    const last = trials.at(-1);
    if (!last) return undefined;
    const maxTokens = replyRoom(model.contextSize);
    const request = { messages: reflectorPrompt(last, model.contextSize - maxTokens), maxTokens };
    return orDropped(`a reflection on task ${last.trajectory.task.id ?? ''}`, context, async () =>
      reflectionIn(await askText(model, request, context)),
    );
  };
}
