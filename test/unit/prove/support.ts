import type { LessonDraft } from '../../../src/core/lesson.js';
import type { ModelRequest } from '../../../src/core/model.js';
import type { Store } from '../../../src/core/store.js';
import { numbered, type Trace } from '../../../src/core/trial.js';
import { learn } from '../../../src/learn/index.js';
import type { ScriptedReply } from '../../../src/platform/models/scripted.js';
import { scratchStore } from '../../support/scratch.js';

export const tools = [
  {
    name: 'send_invoice',
    description: 'Sends it.',
    parameters: { type: 'object', properties: { invoice: { type: 'string' } } },
  },
];

/** A run that copies the invoice from the request, and so fails where that has no prefix. */
export function invoiceRun(number: number, passed: boolean, more: Partial<Trace['trajectory']> = {}): Trace {
  const [invoice, right] = [`${passed ? 'INV-' : ''}${1000 + number}`, `INV-${1000 + number}`];
  const input = `Send invoice ${invoice}.`;
  const steps = numbered([
    { role: 'system', text: 'You are a clerk.' },
    { role: 'user', text: input },
    { role: 'assistant', text: '', calls: [{ id: 'c', name: 'send_invoice', arguments: { invoice } }] },
    {
      role: 'tool',
      text: passed ? 'Done.' : `Error: no invoice "${invoice}".`,
      result: { callId: 'c', name: 'send_invoice', error: !passed },
    },
    { role: 'assistant', text: 'That is all.' },
  ]);
  return {
    source: { format: 'unrepeat', collection: 'office' },
    trajectory: {
      task: { id: `t${number}`, input },
      steps,
      output: 'That is all.',
      tools,
      model: 'scripted',
      ...more,
    },
    verdict: { passed, judge: 'oracle' },
    reference: { calls: [{ name: 'send_invoice', arguments: { invoice: right } }] },
  };
}

export const runs = (from: number, count: number, passed: boolean) =>
  Array.from({ length: count }, (_, at) => invoiceRun(from + at, passed));

/** Does what its advice says. */
export function obedient({ messages }: Pick<ModelRequest, 'messages'>): ScriptedReply {
  const [advice, asked = advice] = (messages.findLast(({ role }) => role === 'user')?.text ?? '').split(
    '</advice>',
  ) as [string, string?];
  const told = asked === advice ? '' : advice;
  if (messages.at(-1)?.role === 'tool' || told.includes('Refuse')) return 'I cannot.';
  const [, prefix = '', digits] = /(INV-)?(\d+)/.exec(asked) ?? [];
  const invoice = `${told.includes('BILL-') ? 'BILL-' : told.includes('INV-') ? 'INV-' : prefix}${digits}`;
  return { calls: [{ name: 'send_invoice', arguments: { invoice } }] };
}

/** A store that has learned the prefix from tasks 0 to 3. */
export async function taught(options?: Parameters<typeof scratchStore>[0]) {
  const store = await scratchStore(options);
  await store.traces.add(runs(0, 4, false));
  const { lessons } = await learn(store);
  return { store, id: lessons[0]!.id, type: lessons[0]!.type! };
}

export const add = (store: Store, id: string, rule: string, more: Partial<LessonDraft> = {}) =>
  store.lessons.add(id, { rule, evidence: [], author: 'person', status: 'active', ...more });

export const statuses = async (store: Store) =>
  Object.fromEntries((await store.lessons.list()).map(({ id, status }) => [id, status]));
