import { withoutAdvice } from '../../core/advice.js';
import { callText } from '../../core/message.js';
import type { Reference, Step, Trajectory } from '../../core/trial.js';
import { clip, estimateTokens } from '../../platform/models/fit.js';
import { quoted, transcript } from '../../platform/models/transcript.js';

const unlimited = Number.MAX_SAFE_INTEGER;

/** The system messages that open a run. Later ones are steps like any other. */
function openingOf({ steps }: Trajectory): readonly Step[] {
  const first = steps.findIndex(({ role }) => role !== 'system');
  return first < 0 ? steps : steps.slice(0, first);
}

export const promptOf = (trajectory: Trajectory): string =>
  openingOf(trajectory)
    .map(({ text, speaker }) => (speaker ? `${speaker}: ` : '') + withoutAdvice(text))
    .join('\n\n');

/** Whether the words stand in the prompt of one of these runs, however they are spaced. */
export const isInPrompt = (text: string, runs: readonly { trajectory: Trajectory }[]): boolean =>
  runs.some(({ trajectory }) =>
    promptOf(trajectory).replace(/\s+/g, ' ').includes(text.replace(/\s+/g, ' ').trim()),
  );

export const toolsOf = ({ tools = [] }: Trajectory): string =>
  tools
    .map(
      ({ name, description, parameters }) => `${name}: ${description ?? ''}\n  ${JSON.stringify(parameters)}`,
    )
    .join('\n');

/** The agent's prompt and tools. Only where they alone would fill half of the room are they cut, at a mark. */
export function setUpText(trajectory: Trajectory, room: number): string {
  const prompt = promptOf(trajectory);
  const tools = toolsOf(trajectory);
  const share = Math.min(1, room / 2 / Math.max(1, estimateTokens(prompt) + estimateTokens(tools)));
  const fitted = (text: string): string => (share < 1 ? clip(text, estimateTokens(text) * share) : text);
  const parts = [prompt && quoted('prompt', fitted(prompt)), tools && quoted('tools', fitted(tools))];
  return parts.filter(Boolean).join('\n\n') || 'The prompt and the tools of this agent were not recorded.';
}

export const stepText = (step: Step): string => transcript([step], { tokens: unlimited });

/** Every step after the prompt, whole. The task goes first where no step states it. */
export function stepTexts(trajectory: Trajectory): string[] {
  const steps = trajectory.steps.slice(openingOf(trajectory).length);
  const input = withoutAdvice(trajectory.task.input);
  const isStated = steps.some(({ text }) => text.includes(input.slice(0, 200)));
  const { ending = 'finished' } = trajectory;
  return [
    ...(isStated ? [] : [`Task: ${input}`]),
    ...steps.map(stepText),
    ...(ending === 'finished' ? [] : [`(The run ended: ${ending}.)`]),
  ];
}

/** A run that is shown for comparison, with its longest results shortened to fit. */
export const shortRunText = (trajectory: Trajectory, tokens: number, keep: readonly number[] = []): string =>
  transcript(trajectory.steps.slice(openingOf(trajectory).length), { tokens, keep });

export function referenceLines({ calls, output, mentions = [] }: Reference): string {
  const lines = [
    calls &&
      (calls.map(callText).join('\n') ||
        'Decline or answer in words. Do not call a tool that changes anything.'),
    output !== undefined && `Answer: ${output}`,
    mentions.length > 0 && `Says: ${mentions.join(', ')}`,
  ];
  return lines.filter(Boolean).join('\n');
}
