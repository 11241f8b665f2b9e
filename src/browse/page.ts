import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { UnrepeatError } from '../core/errors.js';

/** The answers to the UI's requests, by path, and when they were given. */
export interface Snapshot {
  at: string;
  views: Record<string, unknown>;
}

const icon = encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><rect width="24" height="24" rx="6" fill="#4f46e5"/><path d="M7 6v7a5 5 0 0 0 10 0V6m-3 3 3-3 3 3" fill="none" stroke="#fff" stroke-width="2" stroke-linecap="round" stroke-linejoin="round"/></svg>',
);

/**
 * The whole UI as one document, with the policy that lets only its own script and style run.
 * With a snapshot it is a report, which may make no request at all.
 */
export async function page(snapshot?: Snapshot): Promise<{ html: string; policy: string }> {
  const [code, style] = await Promise.all([built('app.js'), built('app.css')]);
  // Either would end the element early or keep it open. In a bundle they occur only in strings and patterns.
  const script = code.replace(/<(?=\/script|!--)/gi, '\\x3c');
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf(script)}`,
    `style-src ${hashOf(style)}`,
    'img-src data:',
    'font-src data:',
    `connect-src ${snapshot ? "'none'" : "'self'"}`,
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ].join('; ');
  const html = [
    '<!doctype html><html lang="en"><head><meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="${policy}">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1"><meta name="referrer" content="no-referrer">',
    `<title>unrepeat</title><link rel="icon" href="data:image/svg+xml,${icon}"><style>${style}</style></head>`,
    '<body><div id="root"></div><noscript>This page needs JavaScript.</noscript>',
    snapshot ? `<script type="application/json" id="snapshot">${inert(snapshot)}</script>` : '',
    `<script>${script}</script></body></html>`,
  ];
  return { html: html.join('\n'), policy };
}

const hashOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

const inert = (value: unknown): string => JSON.stringify(value).replaceAll('<', '\\u003c');

async function built(name: string): Promise<string> {
  try {
    return await readFile(createRequire(import.meta.url).resolve(`#package/dist/web/${name}`), 'utf8');
  } catch (cause) {
    throw new UnrepeatError('The web UI has not been built. Run `npm run build` in the folder of unrepeat.', {
      cause,
    });
  }
}
