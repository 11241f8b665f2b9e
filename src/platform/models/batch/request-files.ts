import { existsSync, readdirSync } from 'node:fs';
import { appendFile, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isObject } from '../../../core/json.js';
import { makePrivateFolder } from '../../files/private-folder.js';
import { type Replies, recordsIn } from './replies.js';
import type { RequestLine } from './request-line.js';
import { requestFileName, requestFileNumber } from './spec.js';

/** OpenAI takes 50,000 requests and 200 MB in a file, and Together 100 MB. */
export const fileLimits = { requests: 50_000, bytes: 100_000_000 };

/** A request that a file holds. */
export interface WrittenRequest {
  /** The N of `requests-N.jsonl`. */
  number: number;
  model: string;
}

export interface OpenFile {
  number: number;
  model: string;
  requests: number;
  bytes: number;
}

/** It lists the failures that were known when a file was begun, which therefore do not answer that file. */
const earlierFailuresName = (number: number): string => `.failures-before-${number}`;

/** The requests that are still with the provider: those of the files to which no reply or failure has come. */
export async function outstandingRequests(
  folder: string,
  numbers: readonly number[],
  replies: Replies,
): Promise<Map<string, WrittenRequest>> {
  const outstanding = new Map<string, WrittenRequest>();
  for (const number of numbers) {
    const requests = await requestsIn(folder, number);
    const list = join(folder, earlierFailuresName(number));
    const earlier = new Set(existsSync(list) ? (await readFile(list, 'utf8')).split(/\s+/) : []);
    const cameBack = [...requests.keys()].some(
      (id) => replies.answers.has(id) || failureMarks(replies, id).some((mark) => !earlier.has(mark)),
    );
    for (const [id, request] of requests) {
      if (cameBack) outstanding.delete(id);
      else outstanding.set(id, request);
    }
  }
  return outstanding;
}

async function requestsIn(folder: string, number: number): Promise<Map<string, WrittenRequest>> {
  const requests = new Map<string, WrittenRequest>();
  for await (const record of recordsIn(join(folder, requestFileName(number)))) {
    if (!('value' in record && isObject(record.value) && isObject(record.value.body))) continue;
    requests.set(`${record.value.custom_id}`, { number, model: `${record.value.body.model}` });
  }
  return requests;
}

/** The same line may come twice, so each is numbered among its like. */
function failureMarks({ failures }: Replies, id: string): string[] {
  const marks = (failures.get(id) ?? []).map(({ mark }) => mark).sort();
  return marks.map((mark, at) => `${mark}-${marks[at - 1] === mark ? at - marks.indexOf(mark) : 0}`);
}

/** Adds to the open file, or begins the next where that is full or is for another model. Gives the file that is then open. */
export async function appendRequest(
  folder: string,
  line: RequestLine,
  replies: Replies,
  open: OpenFile | undefined,
): Promise<OpenFile> {
  const text = `${JSON.stringify(line)}\n`;
  const bytes = Buffer.byteLength(text);
  const { model } = line.body;
  const fits =
    open?.model === model && open.requests < fileLimits.requests && open.bytes + bytes <= fileLimits.bytes;
  const file = fits ? open : { number: await beginFile(folder, replies), model, requests: 0, bytes: 0 };
  await appendFile(join(folder, requestFileName(file.number)), text);
  return { ...file, requests: file.requests + 1, bytes: file.bytes + bytes };
}

async function beginFile(folder: string, replies: Replies): Promise<number> {
  makePrivateFolder(folder);
  const names = readdirSync(folder);
  // A folder with other files in it may be a project's own.
  const ignored = names.length === 0 ? '*\n' : 'requests-*.jsonl\nreplies*.jsonl\n.failures-before-*\n';
  if (!names.includes('.gitignore')) await writeFile(join(folder, '.gitignore'), ignored);
  const number = 1 + Math.max(0, ...names.map(requestFileNumber).filter(Number.isInteger));
  await writeFile(join(folder, requestFileName(number)), '', { flag: 'wx', mode: 0o600 });
  const marks = [...replies.failures.keys()].flatMap((id) => failureMarks(replies, id));
  if (marks.length > 0) await writeFile(join(folder, earlierFailuresName(number)), marks.join('\n'));
  return number;
}
