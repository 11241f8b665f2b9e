import { execFileSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { toScope } from '../../src/core/scope.js';
import { train } from '../../src/lab/train/index.js';
import { trainerPython } from '../../src/lab/train/trainer.js';
import { localModel } from '../../src/platform/models/local/index.js';
import { findWeights } from '../../src/platform/models/local/weights.js';
import { servedModel, unrepeat } from '../support/cli.js';
import { scratch, scratchStore } from '../support/scratch.js';
import { linesIn, refunds, sampled, taskFile } from '../unit/lab/train/support.js';
import { learnFrom } from '../unit/learn/runs.js';

const base = 'smollm2-135m';

async function peftReplies(folder: string, prompts, tokens: number) {
  const args = [await findWeights(base).source!(toScope()), folder, JSON.stringify(prompts), `${tokens}`];
  const python = await trainerPython({ gpus: 1 }, toScope());
  return JSON.parse(
    execFileSync(python, [resolve('test/train/greedy.py'), ...args], { encoding: 'utf8', stdio: 'pipe' }),
  );
}

async function engineReplies(prompts, maxTokens: number, adapter?: string) {
  const model = localModel(`${base}:f16`, { adapter, contextSize: 512 });
  const replies = prompts.map((prompt) =>
    model.generate(
      { messages: prompt.map(({ role, content }) => ({ role, text: content })), maxTokens },
      toScope(),
    ),
  );
  return (await Promise.all(replies)).map(({ text }) => text);
}

test('a training that was stopped goes on, and gives a reflector that the engine runs as PEFT does', async () => {
  const cwd = scratch();
  const store = { ...(await learnFrom(refunds(15))).store, folder: join(cwd, '.unrepeat') };
  const stop = new AbortController();
  const steps: number[] = [];
  const emit = ({ label, done }) => {
    if (label === 'Training' && steps.push(done) === 6) stop.abort(new Error('Stopped.'));
  };
  const options = { base, maxSteps: 20, maxLength: 512, emit };
  await expect(train(store, { ...options, signal: stop.signal })).rejects.toThrow('Stopped.');
  const { card, folder } = await train(store, options);
  expect([steps.at(-1), steps.filter((step) => step <= 4)]).toEqual([20, [1, 2, 3, 4]]);
  expect(card.scores.loss.trained).toBeLessThan(card.scores.loss.base / 4);
  expect(card.scores.types).toMatchObject({ total: 3, trained: 3 });

  const prompts = linesIn(join(folder, 'data'), 'held-out.jsonl').map(({ prompt }) => prompt);
  const replies = await engineReplies(prompts, 40, join(folder, 'adapter.gguf'));
  expect(replies).toEqual(await peftReplies(folder, prompts, 40));
  expect(await engineReplies(prompts.slice(0, 1), 40)).not.toContain(replies[0]);

  const actor = await servedModel(() => 'wrong');
  const args = ['run', taskFile(1), '--reflector', 'samule', '--trials', '2', '--json', ...actor.flags];
  const { json } = await unrepeat(cwd, args, { env: { UNREPEAT_PYTHON: 'none' } });
  expect(json).toMatchObject({
    errors: 0,
    settings: { trained: { samule: 'samule@1' } },
    usage: { reflector: {} },
  });
  expect(JSON.stringify(actor.requests.at(-1))).toContain('You failed this task before');
});

test('Chain-of-Hindsight learns the reflections, and DPO then favours the better one further', async () => {
  const store = await scratchStore({ location: join(scratch(), 'store.db') });
  await sampled(store, 13);
  const chained = await train(store, { recipe: 'hindsight', base, maxSteps: 12, maxLength: 512 });
  expect(chained.card.scores.loss.trained).toBeLessThan(chained.card.scores.loss.base / 2);
  const preferred = await train(store, {
    recipe: 'retroformer',
    from: 'hindsight',
    maxSteps: 6,
    learningRate: 5e-4,
  });
  expect(preferred.card.scores.pairs).toEqual({ total: 3, right: 3 });
});
