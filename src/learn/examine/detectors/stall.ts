import { clipped } from '../../../core/text.js';
import { contributions } from '../conclusion.js';
import { type Detector, findingType } from '../detector.js';

const type = findingType({
  kind: 'stall',
  name: 'Made the same move three turns running',
  definition: 'Three messages in a row from one agent open with the same sentence.',
  advice: {
    when: 'the same move has twice brought you no closer',
    rule: 'do not make it a third time. Take another way to the same goal, or say what blocks you.',
  },
});

/** What `loop` finds in calls, for agents that act in words. The fault is the first repetition. */
export const stall: Detector = function* (run) {
  if (run.actions.length > 0) return;
  const streaks = new Map<string | undefined, { sentence: string; steps: number[] }>();
  for (const { speaker, text, index } of contributions(run)) {
    const [sentence = ''] = text
      .trim()
      .slice(0, 300)
      .split(/(?<=[.!?])\s|\n/, 1);
    const last = streaks.get(speaker);
    const steps = [...(last?.sentence === sentence ? last.steps.slice(0, 3) : []), index];
    streaks.set(speaker, { sentence, steps });
    // A shorter opening is a heading or a greeting.
    if (steps.length !== 3 || sentence.split(' ').length < 5) continue;
    yield { type, step: steps[1] ?? index, reason: `"${clipped(sentence, 80)}" opens three turns in a row.` };
  }
};
