import { readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { BudgetExceeded, ContextOverflow, UsageError, Waiting } from '../../../../src/core/errors.js';
import { toScope } from '../../../../src/core/scope.js';
import { breaker } from '../../../../src/platform/jobs/breaker.js';
import { jobModels, modelIdentity } from '../../../../src/platform/jobs/job-models.js';
import { replyLine } from '../../../../src/platform/models/batch/reply-line.js';
import { fileLimits } from '../../../../src/platform/models/batch/request-files.js';
import { requestTokens } from '../../../../src/platform/models/fit.js';
import { namedModel } from '../../../../src/platform/models/named.js';
import { answerLine, requestFiles, requestsIn, saveReplies } from '../../../support/batch-files.js';
import { scratch, scratchStore } from '../../../support/scratch.js';

const asking = (text: string) => ({ messages: [{ role: 'user', text }] as const, maxTokens: 100 });
const textsIn = (folder, round) => requestsIn(folder, round).map(({ body }) => body.messages[0].content);
const idsIn = (folder, round) => requestsIn(folder, round).map((line) => line.custom_id);
const expired = (id: string) => ({
  custom_id: id,
  response: null,
  error: { code: 'batch_expired', message: 'Too late.' },
});

/** Each round moves the folder first, so that nothing is remembered but what its files hold. */
function batch() {
  const root = scratch();
  const state = { folder: join(root, '0'), events: [], rounds: 0, ask };
  async function ask(texts: string[], options = {}, modelOf = (spec) => namedModel(spec, options)) {
    const folder = join(root, `${++state.rounds}`);
    if (state.rounds > 1) renameSync(state.folder, folder);
    Object.assign(state, { folder, events: [] });
    const model = modelOf(`batch:${folder}`);
    const scope = toScope({ emit: (event) => state.events.push(event) });
    const endings = [];
    for (const text of texts) endings.push(await model.generate(asking(text), scope).catch((error) => error));
    return endings;
  }
  return state;
}
const warningsOf = ({ events }) =>
  events.filter(({ type }) => type === 'warning').map(({ message }) => message);

test('a request is written in the batch input form, privately, and waits', async () => {
  const folder = join(scratch(), 'batch');
  const model = namedModel(`batch:${folder}`, { batchModel: 'openai:gpt-4.1-mini' });
  const schema = { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] };
  const events = [];
  const request = { ...asking('Capital?'), schema, temperature: 0, seed: 3 };
  await expect(model.generate(request, toScope({ emit: (event) => events.push(event) }))).rejects.toThrow(
    Waiting,
  );

  const [line] = requestsIn(folder, 1);
  expect(line).toEqual({
    custom_id: expect.stringMatching(/^[0-9a-f]{16}$/),
    method: 'POST',
    url: '/v1/chat/completions',
    body: {
      model: 'gpt-4.1-mini',
      messages: [{ role: 'user', content: 'Capital?' }],
      response_format: {
        type: 'json_schema',
        json_schema: { name: 'reply', strict: true, schema: { ...schema, additionalProperties: false } },
      },
      max_completion_tokens: 100,
      temperature: 0,
    },
  });
  const file = join(folder, 'requests-1.jsonl');
  expect(events).toEqual([{ type: 'request_waiting', id: line.custom_id, file }]);
  expect([folder, file].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
  expect(readFileSync(join(folder, '.gitignore'), 'utf8')).toBe('*\n');
  expect(model).toMatchObject({ name: 'batch:openai:gpt-4.1-mini', deferred: true });
});

test('an id depends on what the model is shown, and on nothing else', async () => {
  const folder = scratch();
  const model = namedModel(`batch:${folder}`);
  const same = [
    {},
    { seed: 9, maxThinkingTokens: 0, maxTokens: 5 },
    { messages: [{ role: 'user', text: 'a', cacheable: true }] },
  ];
  const other = [
    { schema: { type: 'object' } },
    { tools: [{ name: 'look', description: '', parameters: {} }] },
  ];
  await Promise.allSettled(
    [...same, ...other].map((change) => model.generate({ ...asking('a'), ...change }, toScope())),
  );
  expect(new Set(idsIn(folder, 1)).size).toBe(3);
  expect(idsIn(folder, 1)).toHaveLength(3);
  expect(model).toMatchObject({ name: 'batch', contextSize: 128_000 });
  expect(modelIdentity({ model: 'batch:here' })).toEqual(modelIdentity({ model: 'batch:there' }));
});

test('what was left unanswered or failed goes into the next round, once', async () => {
  const run = batch();
  const texts = ['a', 'b', 'c'];
  await run.ask(texts);
  await run.ask(texts);
  expect(requestFiles(run.folder)).toEqual(['requests-1.jsonl']);
  const [a, b] = idsIn(run.folder, 1);

  saveReplies(run.folder, 'replies-1.jsonl', [expired(b), answerLine(a, 'A')]);
  expect(await run.ask(texts)).toMatchObject([{ text: 'A' }, expect.any(Waiting), expect.any(Waiting)]);
  expect(warningsOf(run)).toEqual([expect.stringContaining('Too late.')]);
  await run.ask(texts);
  expect(requestFiles(run.folder)).toHaveLength(2);
  expect(textsIn(run.folder, 2)).toEqual(['b', 'c']);

  saveReplies(run.folder, 'replies-2.jsonl', [expired(b)]);
  await run.ask(texts);
  await run.ask(texts);
  expect(requestFiles(run.folder)).toHaveLength(3);
  expect(textsIn(run.folder, 3)).toEqual(['b', 'c']);

  saveReplies(
    run.folder,
    'replies (final).jsonl',
    idsIn(run.folder, 3).map((id) => answerLine(id, 'Z')),
  );
  expect((await run.ask(texts)).map(({ text }) => text)).toEqual(['A', 'Z', 'Z']);
});

test('a file that may have been sent is never added to, and naming a model writes the requests anew', async () => {
  const run = batch();
  await run.ask(['a']);
  await run.ask(['a', 'b']);
  await run.ask(['a', 'b'], { batchModel: 'openai:gpt-5-mini' });
  expect([1, 2, 3].map((round) => textsIn(run.folder, round))).toEqual([['a'], ['b'], ['a', 'b']]);
});

test('one model object sees replies that arrive while it lives', async () => {
  const folder = scratch();
  const model = namedModel(`batch:${folder}`);
  await expect(model.generate(asking('a'), toScope())).rejects.toThrow(Waiting);
  saveReplies(folder, 'replies.jsonl', [answerLine(idsIn(folder, 1)[0], 'A')]);
  expect(await model.generate(asking('a'), toScope())).toMatchObject({ text: 'A' });
  await expect(model.generate(asking('b'), toScope())).rejects.toThrow('requests-2.jsonl');
});

test('a bad line is named and the rest are used, with an estimate where there is no usage', async () => {
  const run = batch();
  await run.ask(['a', 'b']);
  const [a, b] = idsIn(run.folder, 1);
  const usage = { prompt_tokens: 70, completion_tokens: 9, prompt_tokens_details: { cached_tokens: 64 } };
  const lines = [
    JSON.stringify(answerLine(a, 'Yes', { usage })),
    '{"custom_id": oops}',
    '{"custom_id":"x"}',
    JSON.stringify(answerLine(b, 'Café')),
  ];
  writeFileSync(join(run.folder, 'replies.jsonl'), `\ufeff${lines.join('\r\n')}`, 'utf16le');
  expect(await run.ask(['a', 'b'])).toEqual([
    { text: 'Yes', calls: [], finish: 'stop', usage: { inputTokens: 70, outputTokens: 9, cachedTokens: 64 } },
    {
      text: 'Café',
      calls: [],
      finish: 'stop',
      usage: { inputTokens: requestTokens(asking('b')), outputTokens: 2 },
    },
  ]);
  expect(warningsOf(run)).toEqual([
    expect.stringMatching(/^Line 2 of .*replies.jsonl/),
    expect.stringMatching(/^Line 3 /),
  ]);
});

test('a refusal, a cut-off reply and a call are replies, and an overflow is not sent again', async () => {
  const run = batch();
  await run.ask(['a', 'b', 'c', 'd']);
  const [a, b, c, d] = idsIn(run.folder, 1);
  const call = { id: 'c1', type: 'function', function: { name: 'look', arguments: '{"at":1}' } };
  saveReplies(run.folder, 'replies.jsonl', [
    answerLine(a, null, { choices: [{ message: { content: null, refusal: 'No.' } }] }),
    answerLine(b, null, { choices: [{ message: { content: 'Half' }, finish_reason: 'length' }] }),
    answerLine(c, null, { choices: [{ message: { tool_calls: [call] }, finish_reason: 'tool_calls' }] }),
    {
      custom_id: d,
      response: { status_code: 400, body: { error: { code: 'context_length_exceeded', message: 'Long.' } } },
    },
  ]);
  expect(await run.ask(['a', 'b', 'c', 'd'])).toMatchObject([
    { finish: 'refusal' },
    { finish: 'length', text: 'Half' },
    { calls: [{ id: 'c1', name: 'look', arguments: { at: 1 } }] },
    expect.any(ContextOverflow),
  ]);
});

test.each([{ requests: 2 }, { bytes: 450 }])('a full file is followed by another: %o', async (limit) => {
  const usual = { ...fileLimits };
  onTestFinished(() => void Object.assign(fileLimits, usual));
  Object.assign(fileLimits, limit);
  const run = batch();
  await run.ask(['a', 'b', 'c']);
  expect([1, 2].map((round) => textsIn(run.folder, round))).toEqual([['a', 'b'], ['c']]);
});

test('the caps hold for what is written, in every round, and only a reply is charged', async () => {
  const store = await scratchStore();
  const run = batch();
  const one = requestTokens(asking('a')) + 100;
  async function round(texts: string[]) {
    const job = await store.jobs.open('run', {}, {});
    const endings = await run.ask(texts, {}, (model) =>
      jobModels(job, { model, maxTokens: 2.5 * one })('actor'),
    );
    const [spent] = await job.ledger.spent();
    await job.close('unfinished');
    return { endings, spent };
  }
  const held = {
    endings: [expect.any(Waiting), expect.any(Waiting), expect.any(BudgetExceeded)],
    spent: undefined,
  };
  expect(await round(['a', 'b', 'c'])).toEqual(held);
  expect(await round(['a', 'b', 'c'])).toEqual(held);
  expect(requestsIn(run.folder, 1).map(({ body }) => body.max_completion_tokens)).toEqual([100, 100]);

  const usage = { prompt_tokens: 5, completion_tokens: 5 };
  saveReplies(
    run.folder,
    'replies.jsonl',
    idsIn(run.folder, 1).map((id) => answerLine(id, 'Done', { usage })),
  );
  // Until their replies are read, the first two may have used all that was held for them.
  expect(await round(['c', 'a', 'b', 'd'])).toMatchObject({
    endings: [expect.any(BudgetExceeded), { text: 'Done' }, { text: 'Done' }, expect.any(Waiting)],
    spent: { calls: 2, inputTokens: 10, outputTokens: 10 },
  });
  expect(textsIn(run.folder, 2)).toEqual(['d']);
});

test('waiting does not stop a job', async () => {
  const job = breaker(new AbortController().signal);
  for (let piece = 0; piece < 5; piece++)
    expect(await job.attempt(() => Promise.reject(new Waiting('It waits.')))).toEqual({
      error: 'It waits.',
      waits: true,
    });
  expect(job.stopped).toBeUndefined();
});

test('a missing folder name, a file and a bad model are refused at once', () => {
  expect(() => namedModel('batch:')).toThrow(UsageError);
  expect(() => namedModel(`batch:${join(scratch({ notes: '' }), 'notes')}`)).toThrow('is a file');
  expect(() => namedModel('batch:out', { batchModel: 'gpt-5-mini' })).toThrow('openai:NAME');
});

test('any JSON in any part of a line gives a reply, a failure or a problem', () => {
  const places = [
    (part) => part,
    (error) => ({ custom_id: 'a', error }),
    (message) => ({ custom_id: 'a', error: { message } }),
    (response) => ({ custom_id: 'a', response }),
    (status) => ({ custom_id: 'a', response: { status_code: status } }),
    (usage) => answerLine('a', 'Hi', { usage }),
    (content) => answerLine('a', content),
  ];
  const value = fc.oneof(fc.jsonValue(), fc.constant({ toString: 1, valueOf: 1 }));
  fc.assert(
    fc.property(fc.constantFrom(...places), value, (place, part) => {
      expect(['reply', 'failure', 'problem']).toContain(Object.keys(replyLine(place(part))).at(-1));
    }),
  );
  expect(replyLine({ custom_id: 'a', error: { code: 'batch_expired', message: null } })).toMatchObject({
    failure: { message: 'batch_expired' },
  });
});
