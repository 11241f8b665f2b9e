import { clipped } from '../../../core/text.js';
import { type Detector, type FindingType, findingType } from '../detector.js';
import { executionsIn } from '../executions.js';
import { isOutage } from './outage.js';

const undefinedName = findingType(
  {
    kind: 'failed-code',
    name: 'Ran code that uses a name it never defined',
    definition: 'Code in a message calls a function or reads a variable that it neither defines nor imports.',
    advice: {
      when: 'you write code for someone else to run',
      rule: 'import or define every name in that same block. Nothing from an earlier block or from your prompt is there.',
    },
  },
  'undefined name',
);

const unavailable = findingType(
  {
    kind: 'outage',
    name: 'Code lacked a package or a service',
    definition: 'Code in a message failed on a missing dependency, a time-out or a rate limit.',
    blame: 'environment',
  },
  'code',
);

function typeOf(error: string): FindingType {
  if (isOutage(error)) return unavailable;
  if (/\bis not defined\b/.test(error)) return undefinedName;
  const raised = /\b\w*(?:Error|Exception)\b/.exec(error)?.[0];
  const name = raised ? `Ran code that raised ${raised}` : 'Ran code that failed';
  return findingType(
    { kind: 'failed-code', name, definition: 'Code in a message ended in an error.' },
    raised,
  );
}

/** Code in a message whose run failed. The agents got past it if any code that they ran later worked. */
export const failedCode: Detector = function* ({ steps }) {
  const executions = executionsIn(steps);
  const lastWorking = executions.findLastIndex(({ error }) => error === undefined);
  for (const [at, { code, error }] of executions.entries()) {
    if (error === undefined) continue;
    yield {
      type: typeOf(error),
      step: code.index,
      reason: `Its code ended in "${clipped(error, 120).replace(/\.$/, '')}".`,
      recovered: at < lastWorking,
    };
  }
};
