import { z } from 'zod';
import type { Memory } from '../attach/memory/index.js';
import { usedTools } from '../browse/tools.js';
import { tryCheck } from '../browse/try-check.js';
import { checkSchema } from '../platform/store/lesson-schema.js';
import type { Browser } from './browsing.js';
import { route } from './route.js';

const tally = z.object({
  failedRuns: z.int().describe('The failed runs in which it fires.'),
  passedRuns: z.int(),
  unknownRuns: z.int(),
  calls: z.int(),
  unjudgedCalls: z.int(),
  passedCalls: z.int().describe('The calls that it judged in passed runs.'),
  stoppedCalls: z.int(),
  falseStops: z.int().describe('The stopped calls that the tool accepted and the agent did not correct.'),
  falseStopRate: z.object({ low: z.number(), high: z.number() }),
});

const tested = tally.extend({
  id: z.string(),
  check: checkSchema,
  isWithinLimit: z.boolean(),
  sourceTasks: tally,
  otherTasks: tally,
  warning: z.string().optional().describe('Why it seems not to work any more.'),
});

export function backtestRoutes({ store }: Memory, { read }: Browser) {
  return [
    route({
      method: 'post',
      path: '/backtest',
      summary:
        'Run checks over the stored runs: those in use, those of some `lessons`, or an unsaved `check`',
      input: z
        .strictObject({
          lessons: z.array(z.string()).max(1000),
          check: checkSchema,
          examples: z.int().min(0).max(100),
        })
        .partial(),
      output: z.object({
        lessons: z.array(tested),
        broken: z.array(z.object({ id: z.string(), mistake: z.string() })),
        passed: z.boolean(),
      }),
      answer: (request, _, { signal }) => read('back-test', request, signal),
    }),
    route({
      method: 'post',
      path: '/views/checks/try',
      summary: 'checks/try',
      input: z.strictObject({
        tool: z.string().optional(),
        stopWhen: z.string(),
        lesson: z.string().optional(),
        isWhole: z.boolean().optional(),
      }),
      // A sample takes less time than starting a process, which matters to someone who is typing.
      answer: async (check, _, { signal }) =>
        check.isWhole ? read('try a check', check, signal) : tryCheck(await store(), check, { signal }),
    }),
    route({
      method: 'post',
      path: '/views/checks/tools',
      summary: 'checks/tools',
      answer: async () => usedTools(await store()),
    }),
  ];
}
