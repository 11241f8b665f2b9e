import { best } from '../../../../core/lists.js';
import { mentions } from '../../../../core/text.js';
import { most, share } from '../../material.js';
import { conditionFor } from '../condition.js';
import { bound, factor, offset, rounding } from './arithmetic.js';
import { closedSet, exception, fixed, mapping, verbatim } from './choice.js';
import { layout } from './layout.js';
import { nameOrder } from './name-order.js';
import { spelling } from './spelling.js';
import { isReady, type Proposer, type Use, type ValueRule } from './value-rule.js';

/** Of two rules that fit equally well, that of the earlier proposer wins. */
const conversions: readonly Proposer[] = [verbatim, layout, factor, spelling, nameOrder, offset, rounding];
const proposers: readonly Proposer[] = [bound, fixed, ...conversions, mapping, exception];

/** The rule that best gives the right values. It must fit most uses, and most of those that the agent got wrong. */
export function valueRule(uses: readonly Use[], error = ''): ValueRule | undefined {
  // An error that lists the choices knows them all, and the runs may show only some.
  const isListed = uses.every(({ right }) => mentions(error, `${right}`));
  return bestFit(proposers, uses) ?? conditional(uses) ?? (isListed ? undefined : bestFit([closedSet], uses));
}

const mistakesAmong = (uses: readonly Use[]): Use[] => uses.filter((use) => 'wrong' in use);

function bestFit(among: readonly Proposer[], uses: readonly Use[]): ValueRule | undefined {
  const fits = (rule: ValueRule) => (use: Use) => rule.holds(use) || isReady(use);
  const mistakes = mistakesAmong(uses);
  const rules = among
    .flatMap((propose) => [...propose(uses)])
    .filter((rule) => mistakes.some(rule.holds) && most(mistakes, fits(rule)) && most(uses, fits(rule)));
  return best(rules, (rule) => share(uses, fits(rule)));
}

/** A rule that holds for the mistakes alone, with what sets their requests apart. */
function conditional(uses: readonly Use[]): ValueRule | undefined {
  const rule = bestFit([fixed, ...conversions], mistakesAmong(uses));
  if (!rule) return undefined;
  const requests = (fits: boolean): string[] =>
    uses.filter((use) => rule.holds(use) === fits).map(({ request }) => request);
  const condition = conditionFor(requests(true), requests(false));
  if (!condition) return undefined;
  return {
    says: (argument) => `if ${condition.says}, ${rule.says(argument)}`,
    holds: (use) => condition.holds(use.request) && rule.holds(use),
    triggers: condition.triggers,
    constants: [...condition.constants, ...(rule.constants ?? [])],
    excerpts: [...condition.excerpts, ...(rule.excerpts ?? [])],
  };
}
