import type { Actor } from '../../core/roles.js';
import { within } from '../../core/scope.js';
import { repeatedCall, type StuckLimits, stuckLimits } from '../evaluators/stuck.js';
import { callTool } from './call-tool.js';
import { type ActorOptions, dialogueActor, endingOf } from './dialogue.js';

/**
 * Calls the scene's tools until the model answers in text (Yao et al., 2022), or is stuck.
 * Where the scene has a user, it goes on until they leave, and each reply counts as an action.
 * For a model with no tool calling, pass `textActions(model)`.
 */
export function react(options: ActorOptions & Partial<StuckLimits>): Actor {
  const { maxRepeats = stuckLimits.maxRepeats, maxActions = stuckLimits.maxActions } = options;

  return dialogueActor(options, async (dialogue, context) => {
    const tools = context.scene.tools.map(({ name, description, parameters }) => ({
      name,
      description,
      parameters,
    }));
    for (let actions = 0; ; ) {
      const { text, calls, finish } = await dialogue.next({ tools });
      if (finish !== 'stop') return dialogue.end(text, endingOf[finish]);

      if (calls.length === 0) {
        const answer = await context.scene.user?.answer(text, within(context, `user:${actions}`));
        if (answer === undefined) return dialogue.end(text, 'finished');
        actions++;
        if (actions > maxActions) return dialogue.end(text, 'step-limit');
        dialogue.add({ role: 'user', text: answer });
        continue;
      }

      for (const call of calls) {
        actions++;
        if (actions > maxActions) return dialogue.end('', 'step-limit');
        dialogue.add(await callTool(context.scene.tools, call, within(context, `action:${actions}`)));
      }
      if (repeatedCall(dialogue.steps, maxRepeats)) return dialogue.end('', 'stuck');
    }
  });
}
