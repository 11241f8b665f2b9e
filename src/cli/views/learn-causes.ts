import type { Fix } from '../../core/taxonomy.js';
import { clipped } from '../../core/text.js';
import type { CountedType, LearnReport } from '../../learn/report/fields.js';
import { wholePoints } from '../../platform/statistics/points.js';
import { quoteLines, runName } from './runs.js';

const mostToSettle = 10;

/** A type that a model found by reading, as against a symptom that a detector saw. */
export const isCause = ({ examples }: CountedType): boolean =>
  examples.some(({ quotes }) => quotes !== undefined);

/** What follows a cause's heading: its share, a quoted example, and its fix. `lesson` is the lines of its lesson. */
export function causeLines(
  type: CountedType,
  { failures }: LearnReport,
  lesson: readonly string[],
): string[] {
  const example = type.examples.find(({ quotes }) => quotes !== undefined);
  const party = type.atFault && type.atFault !== 'agent' ? ` At fault: the ${type.atFault}.` : '';
  return [
    `${wholePoints(type.count / failures)}% of the failures.${party} ${clipped(type.definition, 300)}`,
    ...(example ? [`${runName(example)} step ${example.step}: ${clipped(example.reason, 600)}`] : []),
    ...quoteLines(example?.quotes),
    ...fixLines(type, lesson),
  ];
}

function fixLines({ fix, atFault }: CountedType, lesson: readonly string[]): string[] {
  if (atFault === 'label' || atFault === 'user')
    return ['Fix: check these verdicts, which are listed below, and correct them.'];
  if (!fix) return [...lesson];
  const tool = fix.tool ? [`In the tool: ${fix.tool}`] : [];
  const parts = {
    lesson: lesson.filter((line) => !fix.tool || !line.includes(clipped(fix.tool, 60).slice(0, -1))),
    prompt: diffLines(fix),
    tool,
    none: [],
  };
  const others = (['lesson', 'prompt', 'tool'] as const).filter((kind) => kind !== fix.kind);
  return [`Fix: ${kinds[fix.kind]} ${fix.reason}`, ...[fix.kind, ...others].flatMap((kind) => parts[kind])];
}

const kinds: Record<Fix['kind'], string> = {
  lesson: 'a lesson.',
  prompt: 'change the prompt.',
  tool: 'change a tool.',
  none: 'none is needed.',
};

function diffLines({ prompt }: Fix): string[] {
  if (!prompt) return [];
  const marked = (mark: string, text: string): string[] =>
    text
      .split('\n')
      .filter(Boolean)
      .map((line) => `${mark} ${line}`);
  return ['In the prompt:', ...marked('-', prompt.before), ...marked('+', prompt.after)];
}

export function toSettleLines({ toSettle, types }: LearnReport): string[] {
  if (toSettle.length === 0) return [];
  const all = types
    .filter(({ atFault }) => atFault === 'label' || atFault === 'user')
    .reduce((sum, { count }) => sum + count, 0);
  const rest = Math.max(all, toSettle.length) - mostToSettle;
  return [
    'Failures in which the agent seems right, for you to check',
    ...toSettle.slice(0, mostToSettle).map((run) => `   ${runName(run)}: ${clipped(run.reason, 240)}`),
    ...(rest > 0 ? [`   and ${rest} more, which \`unrepeat diagnose\` lists`] : []),
  ];
}
