// Jobs of every kind, and a model whose reply depends on nothing but the request.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { toScope } from '../../src/core/scope.js';
import { openStore } from '../../src/platform/store/open-store.js';
import type { Body, ServerReply } from '../support/model-server.js';
import { scratch } from '../support/scratch.js';
import { dump } from '../support/upkeep-suite.js';
import { hotels, levelOf, reviewer } from '../unit/learn/model/reviewer.js';
import { traceOf } from '../unit/learn/runs.js';

/** Each call of the tool is a side effect: a line in a file. With a file named `die`, it also kills its process. */
const module = `
import { appendFileSync, existsSync, rmSync } from 'node:fs';
const beside = (name) => new URL(name, import.meta.url);
export const tasks = Array.from({ length: 24 }, (_, at) => ({
  id: 'morwenna-' + at,
  input: 'Send invoice ' + (at % 4 ? '' : 'INV-') + (1000 + at) + '.',
}));
export const evaluator = (_, { state }) => state.sent;
export function environment() {
  const state = { sent: false };
  function run({ invoice }) {
    appendFileSync(beside('effects.txt'), invoice + '\\n');
    if (existsSync(beside('die'))) {
      rmSync(beside('die'));
      process.kill(process.pid, 'SIGKILL');
    }
    if (!invoice.startsWith('INV-')) throw new Error('No invoice "' + invoice + '". Invoices start with INV-.');
    return (state.sent = true);
  }
  const parameters = { type: 'object', properties: { invoice: { type: 'string' } } };
  return { state: () => state, tools: [{ name: 'send_invoice', description: 'Sends it.', effect: 'external', parameters, run }] };
}`;

export const office = () => scratch({ 'office.mjs': module });

export function effectsIn(folder: string) {
  const file = join(folder, 'effects.txt');
  return existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n').sort() : [];
}

export const jobs = {
  run: ['run', 'office.mjs', '--repeat-effects'],
  compare: ['compare', 'office.mjs', '--repeat-effects', '--methods', 'retry,reflexion,lessons'],
  prove: ['prove', 'office.mjs'],
  learn: ['learn', '--exhaustive', '--context-size', '8000'],
};

/** Stores what that kind of job starts from. */
export async function prepare(kind: string, location: string, agent: string) {
  const store = await openStore({ location, agent, blocking: true });
  const lesson = { rule: 'Write an invoice with INV- in front.', evidence: [], author: 'person' } as const;
  if (kind === 'prove') await store.lessons.add('prefix', { ...lesson, status: 'active' });
  if (kind === 'learn') await store.traces.add(hotels(30).map(traceOf));
  await store.close();
}

/** It uses all the tokens that it may, so a cap has no slack. */
export async function clerk(body: Body): Promise<Exclude<ServerReply, string>> {
  const usage = { inputTokens: 10, outputTokens: body.max_tokens };
  const messages = body.messages.map(({ role, content }) => ({ role, text: content ?? '' }));
  if (levelOf({ messages })) {
    const { text } = await reviewer().generate({ messages, maxTokens: 1000 }, toScope());
    return { text, usage };
  }
  if (!body.tools) return { text: body.seed % 3 ? 'Put INV- before the number.' : 'Try harder.', usage };
  if (messages.at(-1).role === 'tool') return { text: 'That is all.', usage };
  const said = messages.map(({ text }) => text).join('\n');
  const prefix = said.includes('INV-') || body.seed % 5 === 0 ? 'INV-' : '';
  const [, number] = /(\d+)\.\s*$/.exec(said) ?? [];
  return { calls: [{ name: 'send_invoice', arguments: { invoice: `${prefix}${number}` } }], usage };
}

/** A report without what names one job or one moment. Trajectories are counted, since a job's id is part of theirs. */
export function essence(report: Body, ...leftOut: string[]) {
  const plain = (key: string, value: unknown) => {
    if (['job', 'modelCalls', 'at', ...leftOut].includes(key)) return undefined;
    if (key === 'trajectories' && Array.isArray(value)) return value.length;
    if (key === 'proof') return { ...(value as object), id: undefined };
    return key === 'agent' || (key === 'tasks' && typeof value === 'string') ? undefined : value;
  };
  return JSON.parse(JSON.stringify(report, plain));
}

/** How many rows of each kind a store has, less a job's bookkeeping, which keeps a dead worker's void reservations. */
export async function recordsIn(location: string) {
  const { jobs, leases, paces, charges, ...records } = await dump(location);
  return Object.fromEntries(Object.entries(records).map(([table, rows]) => [table, rows.length]));
}
