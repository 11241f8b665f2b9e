import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface SlowModel {
  /** Those that name it on a command line. */
  flags: string[];
  /** Calls a second, from the first request to the last reply. */
  rate(): number;
  close(): void;
}

const completion = JSON.stringify({
  choices: [{ index: 0, message: { role: 'assistant', content: 'Yes' }, finish_reason: 'stop' }],
  usage: { prompt_tokens: 10, completion_tokens: 1 },
});

/** An OpenAI-compatible server that takes any number of calls at once, and answers each with "Yes" after a wait. */
export async function slowModel(callMs: number): Promise<SlowModel> {
  const seen = { first: 0, last: 0, calls: 0 };
  const server = createServer((request, response) => {
    seen.first ||= performance.now();
    request.resume();
    setTimeout(() => {
      response.writeHead(200, { 'content-type': 'application/json' }).end(completion);
      seen.last = performance.now();
      seen.calls++;
    }, callMs);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return {
    flags: ['--model', 'compatible:slow', '--base-url', url],
    rate: () => (1000 * seen.calls) / (seen.last - seen.first),
    close: () => server.close().closeAllConnections(),
  };
}
