import type { Event } from '../../core/events.js';
import { callText } from '../../core/message.js';
import type { Step } from '../../core/trial.js';

/** An event as `--verbose` tells it. */
export function narration(event: Event): string | undefined {
  switch (event.type) {
    case 'step_taken':
      return stepText(event.step, event.task.id);
    case 'trial_judged': {
      const { passed, feedback = '' } = event.trial.verdict;
      const judged = passed ? 'Passed' : 'Failed';
      return line(`attempt ${event.number}`, `${passed === null ? 'Unknown' : judged}. ${feedback}`);
    }
    case 'reflection_written':
      return line('reflection', event.reflection.text);
    case 'intervened':
      return line(event.intervention.cause, event.intervention.note || event.intervention.sign);
    case 'item_dropped':
      return line('dropped', `${event.item}: ${event.reason}`);
    default:
      return undefined;
  }
}

function stepText({ role, text, calls = [] }: Step, task = 'user'): string | undefined {
  if (role === 'system') return undefined;
  if (role === 'user') return `\n${line(task, text)}`;
  return line(role === 'tool' ? 'tool' : 'agent', [text, ...calls.map(callText)].filter(Boolean).join('\n'));
}

function line(who: string, text: string): string {
  return `  ${who.padEnd(11)} ${text.trim().replace(/\n+/g, `\n${' '.repeat(14)}`)}`;
}
