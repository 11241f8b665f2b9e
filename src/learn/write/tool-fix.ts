import { type Case, type Insight, type Material, most } from './material.js';

/** An error that says what would work has one of these, or lists the choices. */
const remedy =
  /\b(?:must|should|use|try|expected|needs?|requires?|required|first|instead|only|between|at (?:most|least)|(?:start|begin|end)s? with|looks? like|one of|format|maximum|minimum|limit)\b|: \S+, \S+/i;

export const namesRemedy = ({ finding }: Case): boolean => remedy.test(finding.error ?? '');

/** For the tool's author, where code has found a rule that the tool could hold by itself. */
export function toolFix({ type, cases }: Material, { check }: Insight): string | undefined {
  if (!check) return undefined;
  const { tool, refuses } = check;
  if (type.kind === 'tool-error') {
    return most(cases, namesRemedy)
      ? undefined
      : `The error of ${tool} does not say what would work. Have it say so, and the agent can fix the call by itself.`;
  }
  const wentThrough = most(cases, ({ run, finding }) =>
    run.actions.some(
      ({ name, step, error }) =>
        name === tool && error === undefined && (!finding.call || step === finding.step),
    ),
  );
  return wentThrough
    ? `${tool} silently accepts ${refuses}. Have it refuse, or put the rule in its description.`
    : undefined;
}
