import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import PQueue from 'p-queue';
import { ContextOverflow } from '../../../core/errors.js';
import type { Emit } from '../../../core/events.js';
import type { Reply } from '../../../core/model.js';
import { type Replies, readReplies } from './replies.js';
import { appendRequest, type OpenFile, outstandingRequests, type WrittenRequest } from './request-files.js';
import type { RequestLine } from './request-line.js';
import { requestFileNumber } from './spec.js';

/** Gives a request's reply, or else its place in a file of requests, where it writes it if need be. */
type Exchange = (line: RequestLine, emit: Emit) => Promise<Reply | WrittenRequest>;

interface Round {
  /** Changes when the folder does. */
  listing: string;
  replies: Replies;
  outstanding: Map<string, WrittenRequest>;
  /** Only a file that this process began is added to, since any other may have been sent. */
  open?: OpenFile;
}

/** All the models of a process that name one folder write to one file. */
const exchanges = new Map<string, Exchange>();

export function batchFolder(given: string): Exchange {
  const folder = resolve(given);
  const exchange = exchanges.get(folder) ?? exchangeIn(folder);
  exchanges.set(folder, exchange);
  return exchange;
}

function exchangeIn(folder: string): Exchange {
  const queue = new PQueue({ concurrency: 1 });
  let round: Round | undefined;

  const exchange: Exchange = async (line, emit) => {
    if (round?.listing !== listed(folder).listing) round = await readRound(folder, emit);
    const { custom_id: id, body } = line;
    const reply = round.replies.answers.get(id);
    if (reply) return reply;
    const failure = round.replies.failures.get(id)?.at(-1);
    if (failure?.overflow) throw new ContextOverflow(`${failure.message} Set a smaller context size.`);
    const known = round.outstanding.get(id);
    if (known?.model === body.model) return known;

    if (failure)
      emit({ type: 'warning', message: `A request failed, and will be sent again: ${failure.message}` });
    const open = await appendRequest(folder, line, round.replies, round.open);
    if (open.number !== round.open?.number) round.listing = withFile(round.listing, open.number);
    round.open = open;
    const written = { number: open.number, model: body.model };
    round.outstanding.set(id, written);
    return written;
  };
  return (line, emit) => queue.add(() => exchange(line, emit));
}

async function readRound(folder: string, emit: Emit): Promise<Round> {
  const { listing, replyFiles, numbers } = listed(folder);
  const replies = await readReplies(replyFiles);
  for (const message of replies.problems) emit({ type: 'warning', message });
  return { listing, replies, outstanding: await outstandingRequests(folder, numbers, replies) };
}

function listed(folder: string): { listing: string; replyFiles: string[]; numbers: number[] } {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  names.sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
  const replyFiles = names
    .filter((name) => /^replies.*\.jsonl$/i.test(name))
    .map((name) => join(folder, name));
  const numbers = names.map(requestFileNumber).filter(Number.isInteger);
  const states = replyFiles.map((file) => {
    const { size, mtimeMs } = statSync(file);
    return [file, size, mtimeMs];
  });
  return { listing: numbers.reduce(withFile, JSON.stringify(states)), replyFiles, numbers };
}

const withFile = (listing: string, number: number): string => `${listing} ${number}`;
