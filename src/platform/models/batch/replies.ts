import { UnrepeatError } from '../../../core/errors.js';
import type { Reply } from '../../../core/model.js';
import { asUtf8, causeOf, decompressed, fileBytes } from '../../files/text-file.js';
import { type BadRecord, type JsonRecord, jsonRecords } from '../../parsing/json-records.js';
import { type FailedRequest, replyLine } from './reply-line.js';

/** What the files of replies hold, by `custom_id`. */
export interface Replies {
  answers: Map<string, Reply>;
  failures: Map<string, FailedRequest[]>;
  /** A sentence for each line that could not be used. */
  problems: string[];
}

const mostProblems = 10;

/** Where a request has several answers the first stands, so that a later file changes no work that is done. */
export async function readReplies(files: readonly string[]): Promise<Replies> {
  const replies: Replies = { answers: new Map(), failures: new Map(), problems: [] };
  const { answers, failures, problems } = replies;
  for (const file of files) {
    let bad = 0;
    for await (const record of recordsIn(file)) {
      const line = 'problem' in record ? record : replyLine(record.value);
      if ('problem' in line) {
        if (++bad <= mostProblems)
          problems.push(`Line ${record.line} of ${file} was not used. ${line.problem}`);
      } else if ('failure' in line) {
        const earlier = failures.get(line.id) ?? [];
        earlier.push(line.failure);
        failures.set(line.id, earlier);
      } else if (!answers.has(line.id)) answers.set(line.id, line.reply);
    }
    if (bad > mostProblems) problems.push(`In all, ${bad} lines of ${file} were not used.`);
  }
  return replies;
}

export async function* recordsIn(file: string): AsyncIterable<JsonRecord | BadRecord> {
  try {
    yield* jsonRecords(asUtf8(decompressed(fileBytes(file))));
  } catch (error) {
    throw new UnrepeatError(`Cannot read ${file}. ${causeOf(error)}`, { cause: error });
  }
}
