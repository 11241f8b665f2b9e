import { chmodSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { toScope } from '../../../../src/core/scope.js';
import { compare } from '../../../../src/lab/compare/index.js';
import { run } from '../../../../src/lab/run/index.js';
import { cardLines } from '../../../../src/lab/train/card.js';
import { train } from '../../../../src/lab/train/index.js';
import { recipeNamed } from '../../../../src/lab/train/recipes/index.js';
import { findReflector } from '../../../../src/lab/train/reflectors.js';
import { scoresOf } from '../../../../src/lab/train/scores.js';
import { presets, settingsOf } from '../../../../src/lab/train/settings.js';
import { scriptedModel } from '../../../../src/platform/models/scripted.js';
import { pythonFor } from '../../../../src/platform/processes/python.js';
import { scratch, scratchStore } from '../../../support/scratch.js';
import { safetensors, tinyConfig, tinyLlama } from '../../../support/tiny-llama.js';
import { sampled, taskFile } from './support.js';

afterEach(() => vi.unstubAllEnvs());

const layer = 'base_model.model.model.layers.0.self_attn.q_proj';

/** Stands in for Python: it wants no key but the hub's, fails once where told to, and then leaves an adapter that changed nothing. */
async function attemptContext({ failsOnce = false } = {}) {
  const adapter = scratch({
    'base_config.json': JSON.stringify(tinyConfig),
    'adapter_config.json': '{"lora_alpha":8}',
    'adapter_model.safetensors': safetensors({
      [`${layer}.lora_A.weight`]: [4, 64],
      [`${layer}.lora_B.weight`]: [64, 4],
    }),
  });
  const losses = Array(6).fill({ mean: 2, tokens: 5 });
  const python = join(scratch(), 'python');
  writeFileSync(
    python,
    `#!/bin/sh
    cd "$2"
    [ -z "$OPENAI_API_KEY" ] && [ -n "$HF_TOKEN" ] || exit 9
    if ${failsOnce} && [ ! -e checkpoint ]; then touch checkpoint; echo 'No memory' >&2; exit 1; fi
    echo '{"event": "step", "step": 1, "steps": 2, "loss": "0.5"}'
    cp -r '${adapter}' adapter
    echo '${JSON.stringify({ device: 'cpu', steps: 2, base: losses, trained: losses })}' > result.json`,
  );
  chmodSync(python, 0o755);
  vi.stubEnv('UNREPEAT_PYTHON', python).stubEnv('OPENAI_API_KEY', 'ours').stubEnv('HF_TOKEN', 'theirs');
  const store = await scratchStore({ location: join(scratch(), 'store.db') });
  await sampled(store, 13);
  return { store, options: { recipe: 'retroformer', base: scratch(tinyLlama()) } };
}

test('each training is a new version, whose card says plainly when it is no better', async () => {
  const { store, options } = await attemptContext();
  const events = [];
  const { card, folder } = await train(store, { ...options, emit: (event) => events.push(event) });
  expect(events).toContainEqual({
    type: 'progress',
    label: 'Training',
    done: 1,
    total: 2,
    note: 'loss 0.500',
  });
  expect(cardLines(card).at(-1)).toBe('It is no better than the untrained base.');
  expect(readdirSync(folder)).toEqual(
    expect.arrayContaining(['adapter.gguf', 'card.json', 'README.md', 'data']),
  );

  const next = await train(store, { recipe: 'retroformer', from: 'retroformer', seed: 2 });
  expect(next.card.tasks.heldOut.sort()).toEqual(card.tasks.heldOut.sort());
  expect(() => findReflector(store.forAgent('../other').folder, 'retroformer')).toThrow(
    'There is no reflector',
  );
  const found = ['retroformer', 'Retroformer@1', folder].map(
    (name) => findReflector(store.folder, name).card,
  );
  expect(found).toMatchObject([
    { version: 2, from: 'retroformer@1', settings: { base: options.base } },
    { version: 1 },
    { version: 1 },
  ]);
  expect(() => findReflector(store.folder, 'other')).toThrow('Choose from: retroformer@1, retroformer@2.');
});

test('a failed trainer is named, and the same options find its checkpoint unless told to start afresh', async () => {
  const { store, options } = await attemptContext({ failsOnce: true });
  await expect(train(store, options)).rejects.toThrow(/No memory\s+Run the same command again/);
  await expect(train(store, { ...options, fresh: true })).rejects.toThrow('No memory');
  await train(store, options);
  expect(readdirSync(join(store.folder, 'reflectors', 'retroformer'))).toEqual(['1']);
});

test('a comparison refuses tasks that the reflector was made from, and a reflector that no method takes', async () => {
  const { store, options } = await attemptContext();
  await train(store, options);
  const settings = { tasks: taskFile(20), trials: 2, model: scriptedModel([]) };
  await expect(compare(store, { ...settings, methods: ['retry', 'retroformer'] }, toScope())).rejects.toThrow(
    'retroformer@1 was made from 13 of these tasks',
  );
  const reflector = { '*': 'retroformer' };
  await expect(run(store, { ...settings, method: 'retry', reflector }, toScope())).rejects.toThrow(
    'is not used by any method',
  );
  await expect(run(store, { ...settings, method: 'samule' }, toScope())).rejects.toThrow(
    'no reflector "samule"',
  );
});

test.each([
  [{ name: '../up' }, "A reflector's name"],
  [{ heldOut: 1 }, '--held-out must be between 0 and 1'],
  [{ base: 'all-minilm-l6-v2' }, 'cannot be trained'],
  [{ preset: 'paper', device: 'cpu' }, 'Add --gpus 1'],
  [{ recipe: 'ppo' }, 'Choose from: samule'],
])('%j is refused before any work', async (options, message) => {
  await expect(train(await scratchStore(), options)).rejects.toThrow(message);
});

test("another base does not keep the preset's GGUF file", () => {
  const settings = settingsOf(recipeNamed(), presets.paper, { base: 'smollm2-360m' });
  expect([settings.gguf, settings.epochs, settings.learningRate]).toEqual([undefined, 15, 5e-5]);
});

test('scores weigh the loss by tokens, and call a model better only on enough tasks', () => {
  const examples = (tasks: string) => [...tasks].map((task) => ({ task }));
  const losses = {
    base: [
      { mean: 4, tokens: 1 },
      { mean: 2, tokens: 3 },
    ],
    trained: [
      { mean: 1, tokens: 1 },
      { mean: 1, tokens: 3 },
    ],
  };
  const conclusion = (tasks: string) =>
    scoresOf(examples(tasks), losses, Array(6).fill([false, true])).conclusion;
  expect([conclusion('abcdef'), conclusion('aabbcc')]).toEqual(['better', 'not enough evidence']);
  expect(
    scoresOf(examples('ab'), losses, [
      [true, false],
      [true, true],
    ]),
  ).toEqual({
    loss: { base: 2.5, trained: 1 },
    types: { total: 2, base: 2, trained: 1 },
    conclusion: 'no better',
  });
  // Both replies of the pair became likelier, and each by 3.
  expect(scoresOf(examples('a'), losses).pairs).toEqual({ total: 1, right: 0 });
});

test('Python is set up only where there is room for it, and where there is a Python', async () => {
  const cache = scratch({ 'pins.txt': '' });
  vi.stubEnv('UNREPEAT_CACHE', cache);
  const environment = { name: 'trainer', requirements: [join(cache, 'pins.txt')] };
  await expect(pythonFor({ ...environment, bytes: 1e18 }, toScope())).rejects.toThrow(
    /needs about .* free\. Free some disk space/,
  );
  vi.stubEnv('PATH', cache);
  await expect(pythonFor({ ...environment, bytes: 1 }, toScope())).rejects.toThrow(
    'needs Python 3.11 or later',
  );
  expect(readdirSync(join(cache, 'python'))).toEqual([]);
});
