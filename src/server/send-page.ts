import type { IncomingMessage, ServerResponse } from 'node:http';
import { page } from '../browse/page.js';
import { Refusal } from './http.js';

export async function sendPage({ method }: IncomingMessage, response: ServerResponse): Promise<void> {
  if (method !== 'GET' && method !== 'HEAD')
    throw new Refusal(
      404,
      'This address is the web UI. The proxy and OTLP are under /v1, and the API under /api.',
    );
  const { html, policy } = await page();
  response.writeHead(200, {
    'content-type': 'text/html; charset=utf-8',
    'content-security-policy': `${policy}; frame-ancestors 'none'`,
    'x-content-type-options': 'nosniff',
    'cache-control': 'no-cache',
  });
  response.end(html);
}
