import { createOpenAI } from '@ai-sdk/openai';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { toScope } from '../../../../src/core/scope.js';
import {
  BudgetExceeded,
  type Event,
  localModel,
  namedEmbedder,
  toEmbedder,
  UsageError,
} from '../../../../src/index.js';
import { embedderIdentity, jobEmbedder } from '../../../../src/platform/jobs/job-embedder.js';
import type { Body, ServerReply } from '../../../support/model-server.js';
import { scratchStore } from '../../../support/scratch.js';
import { failing, served } from './served.js';

const scope = toScope();
const vectorOf = (text: string) => [3, 4, text.length - 1];
const patience = { retries: 1, firstWaitMs: 1 };

/** In OpenAI's form or Google's, whichever was asked for. */
function embeddings({ input, requests }: Body): ServerReply {
  const body = requests
    ? { embeddings: requests.map(({ content }: Body) => ({ values: vectorOf(content.parts[0].text) })) }
    : {
        data: input.map((text: string) => ({ embedding: vectorOf(text) })),
        usage: { prompt_tokens: 7 * input.length },
      };
  return { status: 200, body };
}

const serving = (replies: Parameters<typeof served>[1] = embeddings) => served('openai:unused', replies);
const numbered = (count: number) => Array.from({ length: count }, (_, at) => 'x'.repeat(at + 1));

describe('a named embedder', () => {
  test.each([
    ['openai:small', '/v1/embeddings', ['OPENAI-secret']],
    ['Google: small', '/v1/models/small:batchEmbedContents', ['GEMINI-secret']],
    ['ollama:small:8b', '/v1/embeddings', []],
    ['compatible:small', '/v1/embeddings', []],
  ])('%s gives unit vectors, and sends its own key alone', async (spec, path, keys) => {
    const { url, envelopes } = await serving();
    const embedder = namedEmbedder(
      spec,
      spec.startsWith('compatible') ? { baseUrl: `${url}/embeddings` } : {},
    );
    expect(await embedder.embed(['a', 'x'.repeat(13)], scope)).toEqual([
      Float32Array.of(0.6, 0.8, 0),
      Float32Array.of(3 / 13, 4 / 13, 12 / 13),
    ]);
    expect(envelopes.map((envelope) => envelope.path)).toEqual([path]);
    expect(JSON.stringify(envelopes).match(/\w+-secret/g) ?? []).toEqual(keys);
  });

  test('batches in order, cuts long texts, and sends none that is blank or broken', async () => {
    const { requests } = await serving();
    const texts = ['', 'half \ud83d', `start ${'word '.repeat(9000)}end`, ...numbered(97)];
    const vectors = await namedEmbedder('openai:small').embed(texts, scope);
    expect(requests.map(({ input }) => input.length)).toEqual([96, 4]);
    const [blank, broken, long] = requests[0]!.input;
    expect([blank, broken]).toEqual(['(empty)', 'half \ufffd']);
    expect(long).toMatch(/^start .{5000,12000}end$/);
    expect(vectors.slice(3).map(([three, , rest]) => Math.round((3 * rest!) / three!))).toEqual([
      ...Array(97).keys(),
    ]);
  });

  test.each([
    failing(400, "This model's maximum context length is 512"),
    failing(400, "Invalid 'input[0]': maximum input length is 8192 tokens."),
    failing(400, { message: 'Requested 346134 tokens.', code: 'max_tokens_per_request' }),
    failing(500, 'input (596 tokens) is too large to process. increase the physical batch size'),
  ])('cuts further when the server finds a text too long (%#)', async (refusal) => {
    const { requests } = await serving((body) => (body.input[0].length > 3000 ? refusal : embeddings(body)));
    expect(await namedEmbedder('openai:small').embed(['word '.repeat(9000)], scope)).toHaveLength(1);
    expect(requests).toHaveLength(3);
  });

  test.each([
    [failing(429, 'Slow down'), 'throttled', 2],
    [failing(503, 'Busy'), 'overloaded', 2],
    [failing(429, 'insufficient_quota'), 'quota', 1],
    [failing(401, 'Wrong key OPENAI-secret'), 'rejected', 1],
    [{ status: 200, body: '<html>' }, 'unreachable', 2],
    [{ status: 200, body: { data: [] } }, 'rejected', 1],
  ] as const)('fails as a model does: %j', async (reply, kind, calls) => {
    const { requests } = await serving([reply]);
    const error = await namedEmbedder('openai:small', { patience })
      .embed(['a'], scope)
      .catch((error) => error);
    expect([error.kind, requests.length]).toEqual([kind, calls]);
    expect(error.message).not.toContain('secret');
  });

  test('gives up on a server that never answers', async () => {
    await serving(['hang']);
    const embedder = namedEmbedder('openai:small', { timeoutMs: 20, patience });
    await expect(embedder.embed(['a'], scope)).rejects.toMatchObject({ kind: 'timeout' });
  });

  test.each(['', 'small', 'openai:', 'anthropic:x', 'compatible:x', 'local:smollm2-135m', 'local:absent'])(
    'cannot be %j',
    (spec) => expect(() => namedEmbedder(spec)).toThrow(UsageError),
  );

  test('needs its key, takes no other address, and is no model', () => {
    vi.stubEnv('OPENAI_API_KEY', '');
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(() => namedEmbedder('openai:small')).toThrow(/Set OPENAI_API_KEY/);
    expect(() => namedEmbedder('openai:small', { baseUrl: 'http://localhost/v1' })).toThrow(
      /compatible:small/,
    );
    expect(() => localModel('all-MiniLM-L6-v2')).toThrow(/--embedder local/);
  });
});

describe("the user's own embedder", () => {
  test('may be an AI SDK model, whose limit on a call is kept', async () => {
    const { url, requests } = await serving();
    const model = createOpenAI({ baseURL: url, apiKey: 'key' }).embeddingModel('small');
    const embedder = toEmbedder(Object.assign(model, { maxEmbeddingsPerCall: 2 }));
    expect([embedder.name, (await embedder.embed(numbered(3), scope)).length]).toEqual(['openai:small', 3]);
    expect(requests.map(({ input }) => input)).toEqual([['x', 'xx'], ['xxx']]);
  });

  test('may be a function', async () => {
    const embedder = toEmbedder((texts) => texts.map(vectorOf));
    expect(await embedder.embed(['a'], scope)).toEqual([Float32Array.of(0.6, 0.8, 0)]);
    expect(embedder.name).not.toBe(toEmbedder((texts) => texts.map(() => [1])).name);
  });

  test.each([[undefined], [[[1]]], [[1, 2]], [[[1], [0]]], [[[1], [Number.NaN]]], [[[1], [1, 2]]]])(
    'may not give %j for two texts',
    (result) =>
      expect(toEmbedder(() => result as never).embed(['a', 'b'], scope)).rejects.toThrow(
        /^function:.* gave /,
      ),
  );
});

describe("a job's embedder", () => {
  const openJob = async () => (await scratchStore()).jobs.open('test', {});

  test('is absent unless one is named', async () => {
    const job = await openJob();
    expect([jobEmbedder(job, {}), jobEmbedder(job, { embedder: 'none' })]).toEqual([undefined, undefined]);
    expect(embedderIdentity({ embedder: 'local' })).toBe('local:all-minilm-l6-v2:q8_0');
  });

  test('stops at the cap, and then pays only for what is left, in any order', async () => {
    const { requests } = await serving();
    const job = await openJob();
    const texts = Array.from({ length: 100 }, (_, at) => `text ${at}`);
    const settings = { embedder: 'ollama:small', prices: { 'ollama:small': { input: 1000, output: 0 } } };
    const stopped = jobEmbedder(job, { ...settings, maxTokens: 600 })!.embed(texts, scope);
    await expect(stopped).rejects.toThrow(BudgetExceeded);
    expect(requests.flatMap(({ input }) => input)).toEqual(texts.slice(0, 64));

    const events: Event[] = [];
    const resumed = await jobEmbedder(job, settings)!.embed(
      texts.toReversed(),
      toScope({ emit: (event) => events.push(event) }),
    );
    expect(requests.flatMap(({ input }) => input).sort()).toEqual(texts.toSorted());
    expect(events.filter(({ type }) => type === 'model_called')).toHaveLength(2);
    expect(await job.ledger.spent()).toMatchObject([
      { role: 'embedder', inputTokens: 700, cost: expect.closeTo(0.7) },
    ]);
    expect(resumed.toReversed()).toEqual(await namedEmbedder('ollama:small').embed(texts, scope));
  });

  test('needs a price under a cost cap, unless it is local', async () => {
    const job = await openJob();
    expect(() => jobEmbedder(job, { embedder: () => [], maxCost: 1 })).toThrow(/needs the price/);
    expect(jobEmbedder(job, { embedder: 'local', maxCost: 1 })).toBeDefined();
  });

  test.each([
    [{ model: 'openai:chat' }, 'given'],
    [{ model: 'local' }, 'given'],
    [{ model: 'anthropic:chat' }, 'OPENAI-secret'],
    [{ model: 'compatible:chat', baseUrl: 'http://localhost/v1' }, 'OPENAI-secret'],
  ])('beside %j uses the key %s', async (settings, key) => {
    const { envelopes } = await serving();
    await jobEmbedder(await openJob(), { ...settings, embedder: 'openai:small', apiKey: 'given' })!.embed(
      ['a'],
      scope,
    );
    expect(envelopes[0]!.headers.authorization).toBe(`Bearer ${key}`);
  });
});
