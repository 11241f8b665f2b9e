import { expect, onTestFinished, test, vi } from 'vitest';
import { targetOf } from '../../../src/cluster/temporal/target.js';

test.each([
  ['', '', false],
  ['', 'true', {}],
  ['a-key', '', {}],
  ['a-key', 'false', false],
])("with the key '%s' and TEMPORAL_TLS '%s', TLS is %j", (key, asked, tls) => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('TEMPORAL_API_KEY', key);
  vi.stubEnv('TEMPORAL_TLS', asked);
  expect(targetOf({ address: 'localhost' }).connection.tls).toEqual(tls);
});

test('a TEMPORAL_TLS that is mistyped does not mean plain text', () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('TEMPORAL_TLS', 'yes');
  expect(() => targetOf({ address: 'localhost' })).toThrow('true or false');
});
