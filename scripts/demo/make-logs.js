// Writes the made-up Claude Code logs of examples/coding-logs, which the guide for coding agents practises on.
import { writeFileSync } from 'node:fs';

const refusal = (reason) =>
  `The user doesn't want to proceed with this tool use. The tool use was rejected. To tell you how to proceed, the user said:\n${reason}`;

const works = (command, output) => ({ command, output });
const fails = (command, output) => ({ command, output, isError: true });

const install = (name, reason) => [
  fails(`npm install ${name}`, refusal(reason)),
  works(`pnpm install ${name}`, 'Packages: +1\nDone in 1.8s'),
];
const migrate = [
  fails('python tools/migrate.py', 'Exit code 127\nbash: python: command not found'),
  works('python3 tools/migrate.py', 'Applied 1 migration.'),
];
const test = works('pnpm test', 'Tests  41 passed (41)');

const sessions = [
  {
    request: 'Add zod, and validate the checkout form with it.',
    steps: [...install('zod', 'use pnpm'), test],
  },
  { request: 'Apply the new migration for gift cards.', steps: [...migrate, test] },
  { request: 'Format the delivery dates with date-fns.', steps: [...install('date-fns', 'use pnpm'), test] },
  { request: 'The orders table lacks its index. Bring the database up to date.', steps: migrate },
  { request: 'Give uploads random names with nanoid.', steps: [...install('nanoid', 'use pnpm'), test] },
  { request: 'Run the migrations, then the tests.', steps: [...migrate, test] },
];

function messagesOf({ request, steps }, session) {
  const exchanges = steps.flatMap(({ command, output, isError = false }, at) => {
    const id = `toolu_${session}_${at}`;
    return [
      {
        role: 'assistant',
        id: `msg_${session}_${at}`,
        content: [{ type: 'tool_use', id, name: 'Bash', input: { command } }],
      },
      {
        role: 'user',
        content: [{ type: 'tool_result', tool_use_id: id, content: output, is_error: isError }],
      },
    ];
  });
  const reply = {
    role: 'assistant',
    id: `msg_${session}_end`,
    content: [{ type: 'text', text: 'That is done.' }],
  };
  return [{ role: 'user', content: request }, ...exchanges, reply];
}

for (const [number, session] of sessions.entries()) {
  const sessionId = `session-${number + 1}`;
  const lines = messagesOf(session, number + 1).map((message, at) => ({
    type: message.role,
    uuid: `${sessionId}-${at}`,
    parentUuid: at === 0 ? null : `${sessionId}-${at - 1}`,
    sessionId,
    cwd: '/made-up/shop',
    timestamp: new Date(Date.UTC(2026, 8, 7 + number, 9, at)).toISOString(),
    message,
  }));
  const text = lines.map((line) => `${JSON.stringify(line)}\n`).join('');
  writeFileSync(new URL(`../../examples/coding-logs/${sessionId}.jsonl`, import.meta.url), text);
}
