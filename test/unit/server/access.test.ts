import { describe, expect, it, vi } from 'vitest';
import { post, provider, scratchServer } from '../../support/serving.js';

const [token, reviewerToken] = ['agent-0123456789abcdef', 'reviewer-0123456789abcdef'];
const tools = [{ type: 'function', function: { name: 'cancel_order', parameters: { type: 'object' } } }];
const chat = { messages: [{ role: 'user', content: 'Drop 7' }], tools };
const carrying = (secret?: string) => (secret ? { 'x-unrepeat-token': secret } : {});

async function guarded(tokens = {}) {
  const upstream = await provider(() => ({ calls: [{ name: 'cancel_order', arguments: { order: 7 } }] }));
  const memory = { store: ':memory:', watch: { guards: { cancel_order: 'approval' } } };
  const server = await scratchServer({ upstream: upstream.url, memory, ...tokens });
  return { ...server, upstream, made: /#.*token=(\w+)/.exec(server.ui)?.[1] };
}

describe.each([{}, { token }, { reviewerToken }, { token, reviewerToken }])('with %j', (tokens) => {
  it('only the reviewer answers a held call', async () => {
    const { url, made, messages } = await guarded(tokens);
    const reviewer = tokens.reviewerToken ?? made;
    const reply = post(`${url}/v1/chat/completions`, chat, carrying(tokens.token));
    const [id] = await vi.waitUntil(() => /(?<=approvals\/)\w+/.exec(messages.join()), 20_000);

    for (const path of ['approvals', '%61pprovals', 'recall/../approvals'])
      for (const approved of [true, false]) {
        const own = await post(`${url}/api/${path}/${id}`, { approved }, carrying(tokens.token));
        expect(own.status).toBe(403);
      }
    const headers = { authorization: `Bearer ${reviewer}` };
    expect((await post(`${url}/api/approvals/${id}`, { approved: true }, headers)).status).toBe(200);
    expect(await (await reply).text()).toContain('cancel_order');
    expect(messages.join()).not.toContain(reviewer);
  });

  it("the reviewer's token is in no page, and reaches no upstream", async () => {
    const { url, ui, made, upstream } = await guarded(tokens);
    const reviewer = tokens.reviewerToken ?? made;
    expect(ui).toBe(tokens.reviewerToken ? `${url}/` : `${url}/#/?token=${made}`);
    const headers = { ...carrying(tokens.token), authorization: `Bearer ${reviewer}`, 'x-api-key': reviewer };
    await (await fetch(`${url}/v1/models`, { headers })).text();
    expect(upstream.requests).toHaveLength(1);
    expect(JSON.stringify(upstream.requests)).not.toMatch(new RegExp(`${reviewer}|${token}`));
    expect(await (await fetch(url)).text()).not.toContain(reviewer);
  });

  it('each route takes the credentials that OpenAPI gives for it', async () => {
    const { url, made } = await guarded(tokens);
    const headers = carrying(tokens.reviewerToken ?? made);
    const { paths } = await (await fetch(`${url}/api/openapi.json`, { headers })).json();
    const reached: string[] = [];
    const refused: string[] = [];
    for (const [path, methods] of Object.entries<object>(paths))
      for (const [method, { security }] of Object.entries(methods)) {
        if (path === '/api/learn' && !(tokens.token && tokens.reviewerToken)) continue; // It starts a process.
        const request = { method: method.toUpperCase(), headers: carrying(tokens.token) };
        const { status } = await fetch(url + path.replace('{id}', 'x'), request);
        const isListed = security.some((one) => !('reviewerToken' in one));
        expect(status !== 403, `${method} ${path}`).toBe(isListed);
        (isListed ? reached : refused).push(path);
      }
    if (tokens.token && tokens.reviewerToken)
      expect(reached).toEqual(['/api/recall', '/api/check', '/api/conversations/{id}/outcome']);
    else expect(refused).toEqual(['/api/approvals/{id}']);
  });
});

it("beside a reviewer's token, the agent's has the proxy and OTLP, and no view or metric", async () => {
  const { url } = await guarded({ token, reviewerToken });
  const statusOf = async (path: string, secret?: string) =>
    (await fetch(url + path, { headers: carrying(secret) })).status;
  expect((await post(`${url}/v1/traces`, {}, carrying(token))).status).toBe(200);
  expect(await statusOf('/v1/models', token)).toBe(200);
  for (const path of ['/metrics', '/metrics?a', '/api/openapi.json', '/api/views/trajectories']) {
    const statuses = await Promise.all([undefined, token, reviewerToken].map((one) => statusOf(path, one)));
    expect(statuses, path).toEqual([401, 403, 200]);
  }
});

it('makes a new token at each start, and none where no call can be held', async () => {
  const [first, second] = [await guarded(), await guarded()];
  expect(first.made).toMatch(/^[\da-f]{48}$/);
  expect(first.made).not.toBe(second.made);
  const { url, ui } = await scratchServer({ token, memory: { store: ':memory:' } });
  expect(ui).toBe(`${url}/`);
});

it.each([
  [{ token, reviewerToken: token }, /same as the agent's/],
  [{ reviewerToken: 'short' }, /UNREPEAT_REVIEWER_TOKEN must be at least 16/],
])('does not start with %j', (tokens, message) => expect(guarded(tokens)).rejects.toThrow(message));

it('lets no browser or proxy keep an answer of the API', async () => {
  const { url } = await guarded();
  expect((await fetch(`${url}/api/views/trajectories`)).headers.get('cache-control')).toBe('no-store');
});
