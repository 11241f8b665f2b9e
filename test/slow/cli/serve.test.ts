import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { unrepeat } from '../../support/cli.js';
import { scratch } from '../../support/scratch.js';
import { post, provider } from '../../support/serving.js';

async function serving(folder: string, flags: string[], env = {}) {
  const guarded = ['--upstream', (await provider()).url, '--guard', 'cancel_order=approval'];
  const server = unrepeat(folder, ['serve', '--port', '0', ...guarded, ...flags], { env });
  onTestFinished(() => void server.child.kill());
  const [printed] = await once(server.child.stdout, 'data');
  return { printed, stop: () => server.child.kill() && server };
}

test("a token that `serve` made is in the UI's address, and in no log", async () => {
  const { printed, stop } = await serving(scratch(), ['--log-format', 'json']);
  const [, url, token] = /UI +(\S+)\/#\/\?token=(\w{48})\n/.exec(printed) ?? [];
  const answered = await post(`${url}/api/approvals/none`, { approved: true }, { 'x-unrepeat-token': token });
  expect(answered.status).toBe(404);
  const { stderr } = await stop();
  expect(stderr).toContain('Request ended.');
  expect(stderr).not.toContain(token);
});

test("the reviewer's own token is not printed, and no child process has it", async () => {
  const token = 'reviewer-0123456789abcdef';
  const folder = scratch({
    'tell.cjs':
      "if (process.send) require('fs').writeFileSync('child.txt', String(process.env.UNREPEAT_REVIEWER_TOKEN));",
  });
  const env = { UNREPEAT_REVIEWER_TOKEN: token, NODE_OPTIONS: `--require ${join(folder, 'tell.cjs')}` };
  const { printed, stop } = await serving(folder, ['--json'], env);
  expect((await post(`${JSON.parse(printed).url}/api/learn`, {})).status).toBe(200);
  expect(readFileSync(join(folder, 'child.txt'), 'utf8')).toBe('undefined');
  expect(JSON.stringify(await stop())).not.toContain(token);
});
