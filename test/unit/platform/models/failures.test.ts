import { describe, expect, test } from 'vitest';
import { ContextOverflow, Outage } from '../../../../src/core/errors.js';
import { toScope } from '../../../../src/core/scope.js';
import { ownPace, paced } from '../../../../src/platform/models/pace.js';
import { patient } from '../../../../src/platform/models/patient.js';
import { scriptedModel } from '../../../../src/platform/models/scripted.js';
import { retryAfterMs } from '../../../../src/platform/parsing/retry-after.js';
import type { ServerReply } from '../../../support/model-server.js';
import { failing, hello, served } from './served.js';

const googleQuota = (quotaId: string) =>
  failing(429, {
    code: 429,
    status: 'RESOURCE_EXHAUSTED',
    message: 'You exceeded your current quota, please check your plan and billing details.',
    details: [{ violations: [{ quotaId }] }, { retryDelay: '34s' }],
  });

test.each<[string, string, ServerReply]>([
  ['openai', 'throttled', failing(429, 'Rate limit reached. Add a payment method on the billing page.')],
  ['openai', 'quota', failing(429, { message: 'Check your plan.', code: 'insufficient_quota' })],
  ['openai', 'overloaded', failing(500, 'Oops.')],
  ['anthropic', 'overloaded', failing(529, { type: 'overloaded_error', message: 'Overloaded' })],
  ['anthropic', 'quota', failing(400, 'Your credit balance is too low.')],
  ['google', 'throttled', googleQuota('GenerateRequestsPerMinutePerProjectPerModel')],
  ['google', 'quota', googleQuota('GenerateRequestsPerDayPerProjectPerModel')],
  ['google', 'rejected', { status: 400, body: [{ error: { message: 'API key not valid.' } }] }],
  ['google', 'unreachable', { status: 200, body: {} }],
  ['compatible', 'rejected', { status: 422, body: { detail: [{ input: 'It costs $5 per day.' }] } }],
  ['compatible', 'quota', failing(402, 'Pay.')],
  ['compatible', 'overloaded', { status: 502, body: '<html>Bad gateway</html>' }],
  ['compatible', 'overloaded', { text: 'Half a', finish: 'error' }],
  ['compatible', 'throttled', failing(200, { code: 429, message: 'Upstream is busy.' })],
  ['compatible', 'timeout', failing(504, 'Late.')],
  ['compatible', 'unreachable', 'drop'],
  ['compatible', 'unreachable', { status: 200, body: '<html>Welcome</html>' }],
  ['compatible', 'unreachable', { status: 200, body: { choices: [] } }],
  ['compatible', 'rejected', { status: 400, body: { object: 'error', message: 'No.' } }],
])('%s: %s (%#)', async (provider, kind, reply) => {
  const { ask, requests } = await served(`${provider}:m`, [reply]);
  await expect(ask()).rejects.toMatchObject({ name: 'Outage', kind });
  expect(requests).toHaveLength(1);
});

test.each(['hang', 'stall'])('a %s times out, or ends with the reason of an abort', async (reply) => {
  await expect((await served('compatible:m', [reply], { timeoutMs: 60 })).ask()).rejects.toMatchObject({
    kind: 'timeout',
  });
  const signal = AbortSignal.timeout(60);
  const error = await (await served('compatible:m', [reply])).ask({}, signal).catch((error) => error);
  expect(error).toBe(signal.reason);
});

test.each([
  ['openai', { message: 'Too much.', code: 'context_length_exceeded' }],
  ['anthropic', 'prompt is too long: 210000 tokens > 200000 maximum'],
  ['google', 'The input token count (9) exceeds the maximum number of tokens allowed (8).'],
  ['compatible', 'the request exceeds the available context size'],
  ['ollama', 'the input length exceeds the context length'],
  ['compatible', "This model's maximum prompt length is 8 but the request contains 9 tokens."],
  ['compatible', 'Input is too long for requested model.'],
  ['compatible', 'Please reduce the length of the messages or completion.'],
])('%s reports an overflow', async (provider, error) => {
  await expect((await served(`${provider}:m`, [failing(400, error)])).ask()).rejects.toThrow(ContextOverflow);
});

test.each<[ServerReply, RegExp]>([
  [{ status: 404, body: { error: 'model "m" not found' } }, /"m" not found.*ollama pull m/],
  [failing(400, 'm does not support tools'), /does not support tools.*text actions/],
  [failing(400, 'bad\n\u001b[2Jthing'), /bad \[2Jthing/],
])('a message names the cause and the fix (%#)', async (reply, message) => {
  await expect((await served('ollama:m', [reply])).ask()).rejects.toThrow(message);
});

test.each<[string, ServerReply, string, string]>([
  ['openai', failing(400, { message: 'Filtered.', code: 'content_filter' }), 'refusal', ''],
  [
    'openai',
    failing(400, 'Your prompt was flagged as potentially violating our usage policy.'),
    'refusal',
    '',
  ],
  ['anthropic', failing(400, 'Output blocked by content filtering policy'), 'refusal', ''],
  ['ollama', failing(500, "error parsing tool call: raw='{', err=unexpected end"), 'stop', ''],
  [
    'compatible',
    failing(400, { message: 'No temperature.', code: 'tool_use_failed', failed_generation: 'f(' }),
    'stop',
    'f(',
  ],
  [
    'compatible',
    failing(400, { message: 'Bad.', code: 'json_validate_failed', failed_generation: '{a:1}' }),
    'stop',
    '{a:1}',
  ],
])('%s: an error that stands for a reply is no outage (%#)', async (provider, reply, finish, text) => {
  const { ask, requests } = await served(`${provider}:m`, [reply]);
  expect(await ask({ temperature: 1 })).toEqual({ text, calls: [], finish });
  expect(requests).toHaveLength(1);
});

describe('a parameter that is refused', () => {
  const schema = { type: 'object', properties: {} };
  test.each([
    ['temperature', "Unsupported value: 'temperature' does not support 0.5."],
    ['seed', { message: 'Not allowed.', param: 'seed' }],
    ['stop', "Unsupported parameter: 'stop'"],
    ['response_format', 'This response_format type is unavailable now'],
    ['max_tokens', "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."],
  ])('%s is dropped once and for all, also by calls in flight', async (parameter, error) => {
    for (const spec of ['openai:m', 'compatible:m']) {
      const { ask, requests } = await served(spec, (body) =>
        parameter in body ? failing(400, error) : 'Hi.',
      );
      const request = { temperature: 0.5, seed: 1, stop: ['X'], schema };
      await Promise.all([ask(request), ask(request)]);
      requests.length = 0;
      await ask(request);
      expect(requests).toHaveLength(1);
      expect(requests[0]!.max_tokens ?? requests[0]!.max_completion_tokens).toBe(100);
      if (parameter === 'response_format') expect(requests[0]!.messages[0].content).toContain('"properties"');
    }
  });

  test('is reported when dropping it does not help', async () => {
    const { ask, requests } = await served('compatible:m', [failing(400, 'Bad temperature.')]);
    await expect(ask({ temperature: 1 })).rejects.toMatchObject({ kind: 'rejected' });
    expect(requests).toHaveLength(2);
  });
});

describe('room to think', () => {
  test('is given once a model spends its limit thinking, and both calls are counted', async () => {
    const { ask, requests } = await served('compatible:m', [{ text: '<think>Hm', finish: 'length' }, 'Hi.']);
    expect(await ask()).toMatchObject({ text: 'Hi.', usage: { inputTokens: 20, outputTokens: 10 } });
    await ask();
    expect(requests.map((body) => body.max_tokens)).toEqual([100, 16_484, 16_484]);
  });
});

test.each([
  [{ 'retry-after': '120' }, '', 120_000],
  [{ 'retry-after': '1.5', 'retry-after-ms': '20' }, '', 20],
  [{ 'retry-after': 'Wed, 21 Oct 2015 07:30:00 GMT', date: 'Wed, 21 Oct 2015 07:28:00 GMT' }, '', 120_000],
  [{ 'x-ratelimit-remaining-tokens': '0', 'x-ratelimit-reset-tokens': '6m0s' }, '', 360_000],
  [{ ratelimit: '"resolvers";r=0;t=55' }, '', 55_000],
  [{ ratelimit: '"resolvers";r=12;t=55' }, '', undefined],
  [{}, '{"retryDelay": "34.07s"}', 34_070],
  [{}, 'Please try again in 250ms.', 250],
  [{}, 'Please retry after 6 seconds.', 6000],
  [{ 'retry-after': 'soon' }, '', undefined],
  [{ 'retry-after': '-1' }, '', undefined],
])('the wait in %j %s', (headers, body, ms) => {
  expect(retryAfterMs(headers, body)).toBe(ms);
});

describe('patience', () => {
  const throttled = (retryAfterMs: number) => new Outage('throttled', 'Slow down.', { retryAfterMs });

  test('outlasts a 429, a 500 and a dropped connection, with a warning for each', async () => {
    const { ask, events } = await served(
      'compatible:m',
      [failing(429, 'Wait.'), failing(500, 'Oops.'), 'drop', 'Hi.'],
      { patience: { firstWaitMs: 1 } },
    );
    expect((await ask()).text).toBe('Hi.');
    expect(events.map(({ type }) => type)).toEqual(['warning', 'warning', 'warning']);
  });

  test.each([
    ['quota', 1],
    ['rejected', 1],
    ['unreachable', 3],
    ['overloaded', 7],
  ] as const)('gives up on %s after %i', async (kind, tries) => {
    const model = scriptedModel(() => new Outage(kind, 'No.'));
    await expect(patient(model, { firstWaitMs: 0.1 }).generate(hello, toScope())).rejects.toMatchObject({
      kind,
    });
    expect(model.requests).toHaveLength(tries);
  });

  test('waits two minutes when told to, holds back other calls, and can be aborted', async () => {
    const scripted = scriptedModel([throttled(120_000), 'Too soon.']);
    const model = patient(scripted, { firstWaitMs: 1 });
    const signal = AbortSignal.timeout(80);
    const calls: Promise<unknown>[] = [];
    const warning = await new Promise((emit) => calls.push(model.generate(hello, toScope({ signal, emit }))));
    calls.push(model.generate(hello, toScope({ signal })));
    const errors = await Promise.all(calls.map((call) => call.catch((error) => error)));
    expect(errors).toEqual([signal.reason, signal.reason]);
    expect(warning).toEqual({ type: 'warning', message: 'Slow down. Trying again in 120 s.' });
    expect(scripted.requests).toHaveLength(1);
  });

  test('and a pace leave a model as blind as it was', () => {
    expect(paced(patient({ ...scriptedModel([]), blind: true }), ownPace()).blind).toBe(true);
  });

  test('a wait of hours stops the job instead', async () => {
    const model = patient(scriptedModel([throttled(7_200_000)]));
    await expect(model.generate(hello, toScope())).rejects.toMatchObject({ kind: 'quota' });
  });
});
