import type { Message } from '../../core/message.js';

const attempt = `<attempt>
[1] user: Put the film night in the hall calendar for 7 pm.
[2] assistant: calls add_event({"title":"Film night","time":"7 pm"})
[3] result of add_event: Done.
</attempt>

<reference>
check_hall({"time":"19:00"})
add_event({"title":"Film night","time":"19:00"})
</reference>`;

/** Spaced as the embedded engine's grammar spaces it, so that a small model can copy the empty list. */
const labels =
  '{"decisive": {"reason": "The agent gave add_event a time that is not on the 24-hour clock.", "step": 2, "type": "Wrong format"}, "others": []}';

/** A made-up case that shows the form. Without it a small model answers as if it were the agent. */
export const demonstration: readonly Message[] = [
  { role: 'user', text: `${attempt}\n\nWhy did this attempt fail?` },
  {
    role: 'assistant',
    text: 'Cause: The agent left out check_hall, and wrote the time as "7 pm" and not on the 24-hour clock.\nPlan: Call check_hall({"time":"19:00"}), then add_event({"title":"Film night","time":"19:00"}).',
  },
  { role: 'user', text: 'List the steps that were wrong.' },
  { role: 'assistant', text: labels },
];
