// The proxy's throughput against a bare pass-through, with streamed 16 KB requests in conversations of 10 turns.
// Usage: npm run build && npx tsx bench/proxy.ts [conversations = 1500]
// 32 conversations run at a time, and the client, the proxy and the provider share the cores. The time includes storing the last turn.
// The figure in docs/results.md is for named conversations. Unnamed ones gave 425 requests a second, and neither lost a run.
// Turns within a quarter of a second are stored together, so slower conversations cost a little more per request.
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { addLesson } from '../src/lessons/editing/own-lessons.js';
import { openStore } from '../src/platform/store/open-store.js';
import { type Started, started, stopped } from './processes.js';

const [conversations, turns, atOnce, pieces] = [Number(process.argv[2] ?? 1500), 10, 32, 20];
const listen = `.listen(0, '127.0.0.1', function () { console.log(JSON.stringify({ url: 'http://127.0.0.1:' + this.address().port })); })`;
const provider = `
  const event = (delta) => 'data: ' + JSON.stringify({ id: 'c', object: 'chat.completion.chunk', model: 'm', choices: [{ index: 0, delta }] }) + '\\n\\n';
  require('node:http').createServer((request, response) => request.resume().on('end', () => {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (let at = 0; at < ${pieces}; at++) response.write(event({ content: 'word ' }));
    response.end('data: [DONE]\\n\\n');
  }))${listen}`;
const bare = `
  const http = require('node:http'), agent = new http.Agent({ keepAlive: true });
  http.createServer((request, response) => request.pipe(http.request(process.argv[1] + request.url,
    { method: request.method, headers: request.headers, agent },
    (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)))))${listen}`;

const topics = 'refund invoice parcel repair discount password booking warranty address receipt'.split(' ');
const system = 'Answer each customer in short plain sentences, and look things up before you act. '.repeat(
  185,
);
const agent = new Agent({ keepAlive: true });

/** Requests a second, up to the end of the process, so that work left for later counts. */
async function throughput(server: Started, isNamed: boolean): Promise<number> {
  let next = 0;
  async function converse(): Promise<void> {
    for (let id = next++; id < conversations; id = next++) {
      const messages = [{ role: 'system', content: system }];
      for (let turn = 0; turn < turns; turn++) {
        messages.push({
          role: 'user',
          content: `I am customer ${id}. What about my ${topics[(id + turn) % topics.length]}?`,
        });
        const headers = isNamed ? { 'x-unrepeat-conversation': `${id}` } : {};
        const sent = request(`${server.url}/v1/chat/completions`, { method: 'POST', agent, headers });
        const [answer] = await once(
          sent.end(JSON.stringify({ model: 'm', stream: true, messages })),
          'response',
        );
        if (!(await text(answer)).endsWith('[DONE]\n\n')) throw new Error('A reply was not whole.');
        messages.push({ role: 'assistant', content: 'word '.repeat(pieces) });
      }
    }
  }
  const start = performance.now();
  await Promise.all(Array.from({ length: atOnce }, converse));
  await stopped(server);
  return Math.round((conversations * turns * 1000) / (performance.now() - start));
}

const upstream = await started('-e', provider);
const folder = mkdtempSync(join(tmpdir(), 'unrepeat-bench-'));
try {
  const baseline = await throughput(await started('-e', bare, upstream.url), false);
  const rows: Record<string, object> = { 'bare pass-through': { 'a second': baseline } };
  for (const name of ['named', 'unnamed']) {
    const location = join(folder, `${name}.db`);
    const store = await openStore({ location, blocking: true });
    for (const topic of topics.slice(0, 5))
      await addLesson(store, { rule: `Look up the ${topic} before you say anything of it.` });
    const server = await started(
      'dist/cli/main.js',
      'serve',
      '--port',
      '0',
      '--upstream',
      upstream.url,
      '--store',
      location,
      '--json',
    );
    const rate = await throughput(server, name === 'named');
    let [whole, advised] = [0, 0];
    for await (const { id, trajectory } of store.traces.read()) {
      whole += Number(trajectory.steps.length === 1 + 2 * turns);
      advised += Number((await store.lessons.exposures(id)).length === 5);
    }
    await store.close();
    rows[`unrepeat, ${name}`] = {
      'a second': rate,
      share: Number((rate / baseline).toFixed(2)),
      lost: conversations - whole,
      unadvised: conversations - advised,
    };
  }
  console.table(rows);
} finally {
  await stopped(upstream);
  rmSync(folder, { recursive: true });
}
