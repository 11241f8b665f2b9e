import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const requestFiles = (folder: string) => readdirSync(folder).filter((name) => /^requests-/.test(name));

export const requestsIn = (folder: string, round: number) =>
  readFileSync(join(folder, `requests-${round}.jsonl`), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** A line of OpenAI's batch output. */
export const answerLine = (id: string, content: string | null, body: object = {}) => ({
  id: `batch_req_${id}`,
  custom_id: id,
  response: {
    status_code: 200,
    request_id: 'req_1',
    body: {
      choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason: 'stop' }],
      ...body,
    },
  },
  error: null,
});

export function saveReplies(folder: string, name: string, lines: (object | string)[]) {
  const texts = lines.map((line) => (typeof line === 'string' ? line : JSON.stringify(line)));
  writeFileSync(join(folder, name), `${texts.join('\n')}\n`);
}
