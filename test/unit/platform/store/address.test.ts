import { expect, test } from 'vitest';
import { addressOf } from '../../../../src/platform/store/postgres/address.js';

test("a socket's folder can stand for the host, as in libpq", () => {
  const { url, schema } = addressOf('postgres://ada@/shop?host=/run/postgresql&schema=agents');
  expect(new URL(url).searchParams.get('host')).toBe('/run/postgresql');
  expect([new URL(url).username, new URL(url).pathname, schema]).toEqual(['ada', '/shop', 'agents']);
});

test('a user with neither host nor socket is refused', () => {
  expect(() => addressOf('postgres://ada@/shop')).toThrow('postgres://USER:PASSWORD@HOST');
});
