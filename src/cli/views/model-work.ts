import type { FailureType } from '../../core/taxonomy.js';
import type { Estimate } from '../../learn/estimate.js';
import type { ModelWork } from '../../learn/report/fields.js';
import { accountView } from './account.js';
import { counted, dollars } from './text.js';

const mostListed = 8;

/** What the model did not deliver, and what it cost or would cost. */
export function modelWork(work: ModelWork & { types?: readonly FailureType[] }): string[] {
  const { dropped = [], screened = [], types = [], spent = {}, stopped, estimate, model } = work;
  const nameOf = (id: string): string => types.find((type) => type.id === id)?.name ?? id;
  return [
    ...list(
      'Lessons that the model wrote and that were rejected',
      screened.map(({ type, reason }) => `${nameOf(type)}: ${reason}`),
    ),
    ...list(
      'Model replies that could not be used',
      dropped.map(({ item, reason }) => `${item}: ${reason}`),
    ),
    ...accountView(spent).split('\n').filter(Boolean),
    ...(estimate ? estimateLines(estimate, model) : []),
    ...(stopped ? [`Stopped: ${stopped}`, 'Progress is saved. Run the same command again to resume.'] : []),
  ];
}

function list(title: string, rows: readonly string[]): string[] {
  return [
    ...(rows.length > 0 ? [title] : []),
    ...rows.slice(0, mostListed).map((row) => `   ${row}`),
    ...(rows.length > mostListed ? [`   and ${rows.length - mostListed} more, which --json lists`] : []),
  ];
}

function estimateLines(
  { judge, read, calls, inputTokens, outputTokens, cost }: Estimate,
  model?: string,
): string[] {
  const price = cost === null ? 'Add --price IN,OUT to see the cost.' : `That costs about ${dollars(cost)}.`;
  const size = `about ${counted(calls, 'call')} and ${counted(inputTokens + outputTokens, 'token')}`;
  const runs = `${counted(read, 'failure')} and ${counted(judge, 'run')} with no verdict`;
  // In coding logs, a model reads what people typed and no whole run.
  const work = read + judge === 0 && calls > 0 ? `take ${size}` : `read ${runs}, in ${size}`;
  return [`Dry run: ${model} would ${work}. ${price}`];
}
