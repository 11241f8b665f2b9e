import fc from 'fast-check';
import { expect, test } from 'vitest';
import { redact, redacted } from '../../../src/platform/redaction/redact.js';
import { outline } from '../../support/traces.js';
import { lines } from '../traces/fixtures/index.js';
import { readContent } from '../traces/support.js';

// Made up here, so that no scanner takes this file for a leak.
const random = (length: number) => 'aB3dE6gH9k'.repeat(10).slice(0, length);

const secrets: [before: string, secret: string, after?: string][] = [
  ...[
    'sk-',
    'sk-ant-api03-',
    'sk_live_',
    'ghp_',
    'github_pat_',
    'hf_',
    'xoxb-',
    'AIza',
    'whsec_',
    'lsv2_pt_',
  ].map((prefix): [string, string, string] => ['Use ', prefix + random(40), ' now.']),
  ['first\\n', `sk-${random(30)}`],
  ['', `AKIA${random(16).toUpperCase()}`],
  ['', `eyJ${random(20)}.${random(20)}.${random(20)}`],
  ['', `-----BEGIN RSA PRIVATE KEY-----\n${random(64)}\n-----END RSA PRIVATE KEY-----`, '\nDone'],
  ['Authorization: Bearer ', random(24)],
  ['"authorization": "Basic ', 'dXNlcjpwYXNz', '"'],
  ['Cookie: ', `session=${random(20)}`],
  ['postgres://app:', 'hunter', '@db/shop'],
  ['curl -s -u admin:', 'hunter', ' localhost'],
  ['https://files.test/a?v=1&sig=', random(30), '&b=2'],
  ['export DB_PASSWORD=', 'horse'],
  ['DB_PASS=', 'correcthorse'],
  ['MAPS_KEY=', random(32)],
  ['aws_secret_access_key = ', `${random(20)}/${random(19)}`],
  ['{"password": "', 'correct horse', '"}'],
  ['{\\"api_key\\":\\"', random(12), '\\"}'],
  ['login --password ', 'hunter2'],
  ['My password is ', 'hunter2', '.'],
];

test.each(secrets)('takes out %j then %j', (before, secret, after = '') => {
  expect(redact(before + secret + after)).toBe(`${before}[redacted]${after}`);
});

const harmless = [
  'I forgot my password. Your password is incorrect.',
  'password = input("Password: ")',
  'const token = await getToken(); apiKey: process.env.API_KEY',
  'def login(password: str, api_key=None):',
  'client = Client(api_key=api_key, token=self.token)',
  'OPENAI_API_KEY=$KEY API_KEY="<your key>" DB_PASS=$PASS FIRST_PASS=true',
  'Authorization: Bearer YOUR_ACCESS_TOKEN, or a bearer token',
  '{"max_tokens": 4096, "token": "hello", "next_page_token": "a1b2c3d4e5f6g7"}',
  'PWD=/srv/app SORT_KEY=created_at_in_descending_order',
  'the task-management-and-scheduling-system of sk-learn-compatible-estimators',
  'commit 9fceb02d0ae598e95dc970b74767f19372d61af8, order #W2378156, call_aB3dE6gH9kaB3dE6gH9k',
  'http://localhost:3000/@me and ssh://git@host:22/repo',
  `data:image/png;base64,${random(30)}/AIza${random(40)}`,
];

test.each(harmless)('leaves %j alone', (text) => expect(redact(text)).toBe(text));

test('goes by the name of a field too, but not in a schema', () => {
  const schema = { properties: { password: { type: 'string' } }, required: ['password'] };
  expect(redacted({ password: 'horse', pin: { apiKey: 'abcd' }, schema, [`sk-${random(30)}`]: 1 })).toEqual({
    password: '[redacted]',
    pin: { apiKey: '[redacted]' },
    schema,
    '[redacted]': 1,
  });
});

test('finds a key in a long text as long as a clean one before it', () => {
  const prompt = (word: string) => `${'Be brief. '.repeat(300)}${word}`;
  expect(redact(prompt('x'.repeat(33)))).toBe(prompt('x'.repeat(33)));
  for (const _again of [1, 2]) expect(redact(prompt(`sk-${random(30)}`))).toBe(prompt('[redacted]'));
});

test('changes nothing the second time', () => {
  const piece = fc.constantFrom(...secrets.flat().map((part = '') => part), ...harmless, ' ', '\n', '"', '=');
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 6 }), (pieces) => {
      const once = redact(pieces.join(''));
      expect(redact(once)).toBe(once);
    }),
    { numRuns: 3000 },
  );
});

test('gives addresses and numbers stand-ins only on request', async () => {
  const text =
    'ada@a.test, Bo@b.test or ADA@a.test; +44 20 7946 0958, (212) 555-0142; order 2125550142 of 2026-01-02, react@18.2.0';
  const said = async (redact: ('emails' | 'phones')[]) =>
    outline((await readContent(lines({ role: 'user', content: text }), { redact })).traces[0]!)[0];
  expect(await said([])).toBe(`user: ${text}`);
  expect(await said(['emails', 'phones'])).toBe(
    'user: [email 1], [email 2] or [email 1]; [phone 1], [phone 2]; order 2125550142 of 2026-01-02, react@18.2.0',
  );
});
