import type { CompareReport } from '../../../lab/compare/report.js';
import { type Account, tokensOf } from '../../../platform/jobs/account.js';
import { counted, dollars, whole } from '../text.js';
import { none } from './figures.js';
import type { Section } from './section.js';

export function costs({ methods, spent }: CompareReport): Section {
  const rowsOf = (method: string, phase: string, account: Account = {}): string[][] =>
    Object.entries(account).map(([role, { calls, inputTokens, outputTokens, cost }]) => [
      method,
      phase,
      role,
      ...[calls, inputTokens, outputTokens].map(whole),
      cost === null ? none : dollars(cost),
    ]);
  return {
    title: 'Tokens and cost',
    header: ['method', 'phase', 'role', 'calls', 'in', 'out', 'cost'],
    rows: methods.flatMap(({ name, learning, usage }) => [
      ...rowsOf(name, 'learning', learning?.usage),
      ...rowsOf(name, 'test', usage),
    ]),
    notes: [
      tokensOf(spent) > 0 &&
        `A shared first attempt counts for every method, and was paid for once. The job's models used ${counted(tokensOf(spent), 'token')}.`,
    ],
  };
}

export function learning({ methods }: CompareReport): Section {
  return {
    title: 'Learning',
    notes: methods.flatMap(({ name, learning: phase }) => {
      if (!phase) return [];
      const { tasks, passed, errors, lessons, agent } = phase;
      return [
        `${name} passed ${passed} of ${counted(tasks, 'training task')}, and wrote ${counted(lessons.length, 'lesson')}.`,
        errors > 0 && `Left out because they have no verdict: ${counted(errors, 'training task')}.`,
        lessons.length > 0 && `To read them: unrepeat lessons list --agent ${agent}`,
      ];
    }),
  };
}
