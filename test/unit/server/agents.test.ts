import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratch, scratchStore } from '../../support/scratch.js';
import { scratchServer } from '../../support/serving.js';

const [token, reviewerToken] = ['a'.repeat(16), 'b'.repeat(16)];

it.each([
  [{}, '', 200],
  [{ token }, token, 403],
  [{ token, reviewerToken }, token, 403],
  [{ token, reviewerToken }, reviewerToken, 200],
])("keeps the store's other agents from the agent's token: %j, sending %j", async (tokens, sent, code) => {
  const location = join(scratch(), 'store.db');
  const { lessons } = await scratchStore({ location, agent: 'billing' });
  await lessons.add('one', { rule: 'Ask first.', evidence: [], author: 'person', status: 'active' });
  const { url } = await scratchServer({ memory: { store: location }, ...tokens });
  const get = (path: string, agent = '') =>
    fetch(`${url}/api${path}`, { headers: { 'x-unrepeat-token': sent, 'x-unrepeat-agent': agent } });

  const answer = await get('/lessons', 'billing');
  expect([answer.status, (await answer.text()).includes('Ask first.')]).toEqual([code, code === 200]);
  expect((await (await get('/views/agents')).text()).includes('billing')).toBe(code === 200);
  expect((await get('/lessons', 'nobody')).status).toBe(code === 200 ? 404 : 403);
  expect((await get('/lessons', '%')).status).toBe(400);
});

it("copies no project to another agent for the agent's token", async () => {
  const { url } = await scratchServer({ memory: { store: join(scratch(), 'store.db') }, token });
  const body = JSON.stringify({ folder: '/nowhere/blog' });
  const headers = { 'x-unrepeat-token': token };
  expect((await fetch(`${url}/api/views/projects/open`, { method: 'POST', headers, body })).status).toBe(403);
});
