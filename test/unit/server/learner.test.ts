import { expect, test } from 'vitest';
import { post, scratchServer, storeWith } from '../../support/serving.js';

const memory = { store: ':memory:' };
const embedding = { embedder: 'compatible:e', baseUrl: 'http://models.test/v1' };

test('learning with a local model and a hosted embedder needs a budget', async () => {
  const learning = { ...embedding, model: 'local' };
  await expect(scratchServer({ memory, learning })).rejects.toThrow('needs a budget');
  await expect(scratchServer({ memory, learning: { ...learning, maxTokens: 9 } })).resolves.toBeDefined();
  await expect(scratchServer({ memory, learning: embedding })).resolves.toBeDefined();
});

const hosted = {
  model: 'compatible:large',
  baseUrl: 'http://models.test/secret-path/v1',
  apiKey: 'secret-key',
};

test('a model that is only offered needs a budget too, and has to be one that can be called', async () => {
  const learning = { baseUrl: hosted.baseUrl, offerModel: ['compatible:small'] };
  await expect(scratchServer({ memory, learning })).rejects.toThrow('needs a budget');
  await expect(scratchServer({ memory, learning: { offerModel: ['small'], maxTokens: 9 } })).rejects.toThrow(
    'is not a known model',
  );
});

test('the UI is told of the models and the caps, and of no key or path', async () => {
  const learning = { ...hosted, offerModel: ['compatible:small', 'compatible:large'], maxTokens: 9 };
  const { url } = await scratchServer({ memory, learning });
  expect(await (await fetch(`${url}/api/views/jobs`)).json()).toEqual({
    models: ['large', 'small'].map((name) => ({
      name: `compatible:${name}`,
      destinations: [`compatible:${name} at http://models.test`],
    })),
    caps: { maxTokens: 9 },
  });
});

test('a request cannot name another model, an address, a key or a cap', async () => {
  const { location } = await storeWith('Ask first.');
  const { url } = await scratchServer({ memory: { store: location }, learning: { ...hosted, maxTokens: 9 } });
  for (const [path, more] of [
    ['learning/estimate'],
    ['learning/start'],
    ['proofs/l0/estimate'],
    ['proofs/l0/start', { version: 1 }],
  ] as const) {
    const send = (given: object) =>
      post(`${url}/api/views/${path}`, { model: hosted.model, ...more, ...given });
    expect(await (await send({ model: 'compatible:other' })).text()).toContain('was not given that model');
    for (const given of [{ baseUrl: hosted.baseUrl }, { apiKey: 'a' }, { maxTokens: 99 }])
      expect((await send(given)).status, path).toBe(400);
  }
});

test("the agent's token reaches nothing that starts, stops or prices a job", async () => {
  const [token, reviewerToken] = ['a'.repeat(16), 'b'.repeat(16)];
  const { url } = await scratchServer({ memory, token, reviewerToken });
  for (const job of ['learning', 'proofs/x'])
    for (const verb of ['estimate', 'start', 'resume', 'stop']) {
      const statusWith = async (secret: string) =>
        (await post(`${url}/api/views/${job}/${verb}`, {}, { 'x-unrepeat-token': secret })).status;
      expect([await statusWith(token), await statusWith(reviewerToken)]).toEqual([403, 400]);
    }
});
