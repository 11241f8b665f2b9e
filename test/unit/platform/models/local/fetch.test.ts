import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Outage, UsageError } from '../../../../../src/core/errors.js';
import type { Event } from '../../../../../src/core/events.js';
import { toScope } from '../../../../../src/core/scope.js';
import lock from '../../../../../src/platform/models/local/engine-lock.json' with { type: 'json' };
import {
  fetchLocalModel,
  localModel,
  missingDownloadBytes,
} from '../../../../../src/platform/models/local/index.js';
import { engineFolder } from '../../../../../src/platform/models/local/install.js';
import { findWeights } from '../../../../../src/platform/models/local/weights.js';
import { unrepeat } from '../../../../support/cli.js';
import { fileServer, hubCommit, mockHub } from '../../../../support/file-server.js';
import { scratch } from '../../../../support/scratch.js';
import { tinyConfig, tinyLlama } from '../../../../support/tiny-llama.js';

const gguf = Buffer.alloc(3000, 1);

beforeEach(() => {
  vi.stubEnv('UNREPEAT_CACHE', scratch());
  vi.stubEnv('HF_TOKEN', '');
  mkdirSync(engineFolder(), { recursive: true }); // Stands for an installed engine.
});
afterEach(() => vi.unstubAllEnvs());

async function hubWith(files: Parameters<typeof mockHub>[0]) {
  const hub = await mockHub(files);
  vi.stubEnv('HF_ENDPOINT', hub.url);
  return hub;
}

test('says the size first, takes the file from the pinned commit, and then needs no hub', async () => {
  const hub = await hubWith({ 'q/m.gguf': gguf });
  const name = 'acme/tiny/q/m.gguf@v1';
  const events: Event[] = [];
  await fetchLocalModel(name, toScope({ emit: (event) => events.push(event) }));
  expect(events[0]).toEqual({ type: 'notice', message: expect.stringContaining('Downloading 3 kB') });
  expect(hub.downloads()).toEqual([`/acme/tiny/resolve/${hubCommit}/q/m.gguf`]);
  expect(readFileSync(findWeights(name).path)).toEqual(gguf);
  const asked = hub.requests.length;
  await fetchLocalModel(name, toScope());
  expect([await missingDownloadBytes(name), hub.requests.length]).toEqual([0, asked]);
});

test.each(['acme/tiny', 'acme/old'])(
  'refuses a file of %s that is not the one that was pinned',
  async (repository) => {
    const files = { 'm.gguf': gguf };
    await hubWith(files);
    expect(await missingDownloadBytes(`${repository}/m.gguf`)).toBe(3000);
    files['m.gguf'] = Buffer.alloc(3000, 2);
    await expect(fetchLocalModel(`${repository}/m.gguf`, toScope())).rejects.toThrow(/checksum/);
  },
);

test('asks a failing hub again, and passes on its reason for a refusal', async () => {
  const hub = await fileServer((_, response, count) =>
    response.writeHead(count === 1 ? 503 : 401, { 'x-error-message': 'Access is restricted.' }).end(),
  );
  vi.stubEnv('HF_ENDPOINT', hub.url);
  await expect(fetchLocalModel('acme/tiny', toScope())).rejects.toThrow(
    /401 \(Access is restricted\).*HF_TOKEN/,
  );
  expect(hub.requests).toHaveLength(2);
});

test('refuses another architecture before fetching its weights', async () => {
  const hub = await hubWith({
    ...tinyLlama(),
    'config.json': JSON.stringify({ ...tinyConfig, model_type: 'bert' }),
  });
  await expect(fetchLocalModel('acme/tiny', toScope())).rejects.toThrow(/only the Llama and SmolLM3/);
  expect(hub.downloads().join()).not.toContain('safetensors');
});

test('is lazy, and says what to run instead when the weights cannot be had', async () => {
  const hub = await hubWith({});
  const model = localModel();
  expect([model.name, await missingDownloadBytes(), hub.requests]).toEqual([
    'local:smollm2-1.7b:q4_0',
    3_424_887_180,
    [],
  ]);
  const error = await model.generate({ messages: [], maxTokens: 1 }, toScope()).catch((error) => error);
  expect(error).toBeInstanceOf(Outage);
  expect(error).toMatchObject({ passing: false, message: expect.stringMatching(/404.*--model ollama:/) });
});

test('names other weights differently', () => {
  const file = join(scratch({ 'm.gguf': 'one' }), 'm.gguf');
  const names = ['SmolLM2-135M', 'smollm2-135m:f16', 'acme/tiny', 'acme/tiny@v2', file].map(
    (name) => localModel(name).name,
  );
  writeFileSync(file, 'other');
  expect(new Set([...names, localModel(file).name]).size).toBe(6);
});

test.each([
  '',
  'gpt-4',
  './absent.gguf',
  'models/absent.gguf',
  'a/b/../c.gguf',
  'smollm2-135m:q3',
  'a/b/c.gguf:f16',
  'a/b/c-00001-of-00002.gguf',
])('refuses the name %j', (name) => expect(() => localModel(name)).toThrow(UsageError));

test('refuses a setting that is no count, by the name that it was given under', () => {
  expect(() => localModel(undefined, { parallel: 0 })).toThrow(/^parallel must be/);
  vi.stubEnv('UNREPEAT_THREADS', 'many');
  expect(() => localModel()).toThrow(/^UNREPEAT_THREADS must be/);
});

test('pins every package of the engine by checksum, and none to a registry', () => {
  for (const entry of Object.values(lock)) expect(entry.integrity).toMatch(/^sha512-/);
  expect(JSON.stringify(lock)).not.toContain('://');
});

test('two processes fetch one model once; it is then listed, and can be removed', async () => {
  const hub = await hubWith(tinyLlama());
  const folder = scratch({ 'own.gguf': 'mine' });
  const models = (...args: string[]) =>
    unrepeat(folder, ['models', ...args, '--json'], { env: { HF_ENDPOINT: hub.url } });
  const fetched = await Promise.all([models('fetch', 'acme/tiny'), models('fetch', 'local:acme/tiny')]);
  expect(fetched.map(({ json }) => json.name)).toEqual(['acme/tiny@main:q8_0', 'acme/tiny@main:q8_0']);
  expect(hub.downloads()).toHaveLength(4);

  const { json } = await models('list');
  expect([json.models[0], json.models.at(-1)]).toMatchObject([
    { name: 'smollm2-1.7b', state: 'missing' },
    { name: 'acme/tiny@main', state: 'ready' },
  ]);
  const [removed, own] = await Promise.all([models('remove', 'acme/tiny'), models('remove', 'own.gguf')]);
  expect(removed.json.freedBytes).toBe(json.models.at(-1).bytesOnDisk);
  expect([own.status, readFileSync(join(folder, 'own.gguf'), 'utf8')]).toEqual([2, 'mine']);
});

test('doctor tells what is missing from what is broken, and shows no key', async () => {
  const folder = scratch({ 'bad.db': 'not a database, though long enough to be read as one' });
  const [fresh, broken] = await Promise.all([
    unrepeat(folder, ['doctor', '--json'], {
      env: { UNREPEAT_CACHE: join(folder, 'cache'), OPENAI_API_KEY: 'made-up-key' },
    }),
    unrepeat(folder, ['doctor', '--json', '--store', 'bad.db']),
  ]);
  const statuses = ({ json }) => Object.fromEntries(json.checks.map(({ name, status }) => [name, status]));
  expect(statuses(fresh)).toMatchObject({
    node: 'ok',
    store: 'missing',
    engine: 'missing',
    model: 'missing',
    keys: 'ok',
  });
  expect(fresh.stdout).not.toContain('made-up-key');
  expect(statuses(broken)).toMatchObject({ store: 'broken', engine: 'broken' });
  expect([fresh.status, broken.status]).toEqual([0, 1]);
});
