import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { servedModel } from '../../support/cli.js';
import { claudeLog } from '../../support/coding-project.js';
import { follow, linesMissingFrom, newcomer } from '../../support/guide.js';
import { atTerminal } from '../../support/typist.js';

/** The provider gives one dull reply, so this shows that the commands work, and not that a model helps. */
async function reader() {
  const { url, requests } = await servedModel(() => 'Canberra');
  return { ...newcomer(url), requests };
}

async function expectToWork(page: string, machine: ReturnType<typeof newcomer>) {
  const { status, steps } = await follow(page, machine);
  const last = steps.at(-1)!;
  expect(status, `${last.place}\n${last.commands}\n${last.output}`).toBe(0);
  for (const { place, quoted, output } of steps) {
    const missing = quoted.flatMap((text) => linesMissingFrom(output, text));
    expect.soft(missing, `What follows ${place} is not in its output:\n${output}`).toEqual([]);
  }
  return (command: string) => steps.find(({ commands }) => commands.includes(command))!.output;
}

test('a quoted line may be wrapped or cut, but not changed', () => {
  expect(
    linesMissingFrom('It fires in\n  7 runs.', 'It fires in 7 runs.\nIt … runs.\n\nIt … 8 runs.'),
  ).toEqual(['It … 8 runs.']);
});

test('a page is followed no further than a command that fails', async () => {
  const machine = await reader();
  const blocks = ['cd ..', 'ls\nunrepeat show nothing\nls', 'ls'];
  machine.write('page.md', blocks.map((code) => `\`\`\`sh\n${code}\n\`\`\`\n`).join('\n'));
  const { status, steps } = await follow(machine.at('page.md'), machine);
  expect(status).not.toBe(0);
  expect(steps.map(({ output }) => output.match(/page\.md/g))).toEqual([null, ['page.md']]);
});

test("the README's commands work in order, and print what it quotes", async () => {
  const machine = await reader();
  const root = machine.repository('work', {
    'traces/runs.jsonl': readFileSync('examples/support/runs.jsonl', 'utf8'),
  });
  machine.write(`home/.claude/projects/${root.replace(/\W/g, '-')}/one.jsonl`, claudeLog(root));
  await expectToWork('README.md', machine);
  expect(existsSync(machine.at('work/.claude/settings.json'))).toBe(true);
});

test('the guide for your own agent can be followed word for word', async () => {
  const machine = await reader();
  const outputOf = await expectToWork('docs/your-agent.md', machine);
  expect(outputOf('/v1/chat/completions')).toContain('Canberra');
  expect(outputOf('/outcome')).not.toContain('error');
  expect(JSON.stringify(machine.requests)).toContain('call update_address only if');
  expect(existsSync(machine.at('work/support/unrepeat-report.html'))).toBe(true);
});

test('the guide for coding agents can be followed word for word', async () => {
  const machine = await reader();
  const outputOf = await expectToWork('docs/coding-agents.md', machine);
  expect(outputOf('unrepeat hook')).toContain('"permissionDecision":"deny"');
  expect(readFileSync(machine.at('work/shop/unrepeat.lessons.jsonl'), 'utf8')).toContain('force-push');
  expect(existsSync(machine.at('work/shop/.claude/settings.json'))).toBe(false);
});

test('the guide for comparing methods can be followed word for word', async () => {
  const machine = await reader();
  const outputOf = await expectToWork('docs/research.md', machine);
  expect(outputOf('agent.py')).toMatch(/last-attempt.*1\/4/);
  expect(readFileSync(machine.at('work/experiments/result.md'), 'utf8')).toContain('reflexion');
});

test('at a terminal, the demo names its report and then asks before it downloads', async () => {
  const { at, env, provider } = await reader();
  const offline = { UNREPEAT_CACHE: at('cache'), HF_ENDPOINT: provider, npm_config_registry: provider };
  const screen = atTerminal(['demo'], '', { cwd: at('work'), env: { ...env, ...offline } });
  expect(screen).toMatch(/file:\S+demo\.html[\s\S]*downloads 3\.\d GB[\s\S]*\(Enter: no\)\s*$/);
  expect(existsSync(at('cache'))).toBe(false);
});
