import { setTimeout as delay } from 'node:timers/promises';
import { Waiting } from '../../src/core/errors.js';
import type { Model } from '../../src/core/model.js';
import type { Benchmark } from '../../src/index.js';
import { namedModel } from '../../src/platform/models/named.js';
import type { Outcome } from '../peers/arm.js';
import { gepa } from '../peers/gepa.js';
import { groundOf } from '../peers/ground.js';
import type { Terms } from './arms.js';

/** Each of GEPA's requests depends on the reply before it, so it waits for a batch's reply where we would exit. */
const awaited = (model: Model): Model => ({
  ...model,
  async generate(request, scope) {
    for (;;) {
      try {
        return await model.generate(request, scope);
      } catch (error) {
        if (!(error instanceof Waiting)) throw error;
        await delay(1000);
      }
    }
  },
});

/** GEPA rewrites the agent's instructions, with the strong model as its reflector. */
export async function gepaOn({ tasks, model, batch, tokens, limit }: Terms): Promise<Outcome> {
  const { benchmark }: { benchmark: Benchmark } = await import(`../../${tasks}`);
  const reflector = awaited(namedModel(`batch:${batch}`, {}));
  const ground = await groundOf(
    benchmark,
    { model, reflector },
    { tokens, trainingTasks: 1000, testTasks: limit },
  );
  const { instructions, notes } = await gepa(ground);
  const learningTokens = tokens - ground.left();
  const rollouts = await ground.attempt(ground.test, instructions);
  const results = rollouts.map(({ task, passed, tokens }) => ({ task, passed, tokens }));
  return { learningTokens, notes: { ...notes, instructions }, results };
}
