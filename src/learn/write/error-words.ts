import { clipped, mentions } from '../../core/text.js';
import { commonWording } from '../common-text/wording.js';
import { errorTemplate } from '../examine/error-template.js';
import type { Material } from './material.js';
import { isHostile } from './quarantine.js';

/**
 * The tool's own words, with `…` for the details of a task and for whatever is not common. A value stays
 * only if every task's error has it, as a limit does.
 */
export function errorWords({ cases, common }: Material): string | undefined {
  const { error, call } = cases[0]?.finding ?? {};
  if (!error || !call || isHostile(error.slice(0, 2000))) return undefined;
  const isConstant = (value: string): boolean =>
    cases.length > 1 && cases.every(({ finding }) => mentions(finding.error ?? '', value));
  const template = errorTemplate(error, call, isConstant);
  const words = commonWording(template, common.privateIn(template));
  return words && clipped(words, 200);
}
