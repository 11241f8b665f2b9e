import { best, unique } from '../../../../core/lists.js';
import { numbersIn, plural, quantitiesIn, tidy } from '../../../../platform/language/quantities.js';
import { most, usual } from '../../material.js';
import { unitFactors } from '../../unit-factors.js';
import { limitTest } from '../condition.js';
import { isUnconverted } from '../expressions.js';
import { type Proposer, type Use, type ValueRule, varied } from './value-rule.js';

const numberOf = (value: Use['wrong']): number =>
  typeof value === 'number' || /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/.test(String(value)) ? Number(value) : NaN;

const follows = (convert: (value: number) => number) => (use: Use) =>
  quantitiesIn(use.request).some(({ value }) => tidy(convert(value)) === numberOf(use.right));

function relations(uses: readonly Use[], relate: (right: number, said: number) => number): number[] {
  const all = uses
    .slice(0, 8)
    .flatMap(({ request, right }) =>
      quantitiesIn(request).map(({ value }) => tidy(relate(numberOf(right), value))),
    );
  return unique(all).filter(
    (value) => value !== 0 && Number(value.toPrecision(4)) === value && Number.isFinite(value),
  );
}

/** The user's number in another unit. A request that is already in the tool's unit passes through. */
export const factor: Proposer = function* (uses) {
  for (const times of relations(uses, (right, said) => right / said)) {
    const scaled = follows((value) => value * times);
    if (times === 1 || !(unitFactors.includes(times) || varied(uses, scaled, 3))) continue;
    const unit = usual(uses.filter(scaled), ({ request, right }) => {
      return quantitiesIn(request).find(({ value }) => tidy(value * times) === numberOf(right))?.unit;
    });
    const inOtherUnit = ({ request }: Use): boolean =>
      !quantitiesIn(request).some((one) => one.unit === unit);
    const passesThrough = (use: Use): boolean => Boolean(unit) && inOtherUnit(use) && follows(Number)(use);
    const unchanged = uses.filter(passesThrough);
    const isOnlyForUnit = unchanged.length > 0 && unchanged.every((use) => !('wrong' in use));
    const isDivision = Number.isInteger(1 / times) && times > 0;
    const operand = isDivision ? 1 / times : times;
    const operation = `${isDivision ? 'divided by' : 'times'} ${operand}`;
    yield {
      says: (argument) => `${argument} is ${subjectOf(unit)} ${operation}.`,
      holds: (use) => scaled(use) || passesThrough(use),
      cues: unit && /\p{L}/u.test(unit) && isOnlyForUnit ? [plural(unit)] : undefined,
      isBroken: (value) => isUnconverted(value, `${isDivision ? '/' : '*'} ${operand}`, unit),
      excerpts: [unit ?? ''],
      constants: [`${operand}`],
    };
  }
};

function subjectOf(unit: string | undefined): string {
  if (!unit) return "the user's number";
  return /\p{L}/u.test(unit) ? `the number of ${plural(unit)}` : `the ${unit} amount`;
}

export const offset: Proposer = function* (uses) {
  for (const added of relations(uses, (right, said) => right - said)) {
    const holds = follows((value) => value + added);
    const operation = `${added > 0 ? 'plus' : 'minus'} ${Math.abs(added)}`;
    if (varied(uses, holds, 3))
      yield {
        says: (argument) => `${argument} is the user's number ${operation}.`,
        holds,
        isBroken: (value) => isUnconverted(value, `${added > 0 ? '+' : '-'} ${Math.abs(added)}`),
        constants: [`${Math.abs(added)}`],
      };
  }
};

export const rounding: Proposer = function* (uses) {
  for (const step of [100, 60, 50, 30, 25, 20, 15, 12, 10, 6, 5, 1]) {
    for (const [way, round] of [['up', Math.ceil] as const, ['down', Math.floor] as const]) {
      const holds = follows((value) => round(value / step) * step);
      if (!varied(uses, (use) => holds(use) && !follows(Number)(use))) continue;
      const target = step === 1 ? 'a whole number' : `a multiple of ${step}`;
      const constants = step === 1 ? [] : [`${step}`];
      yield {
        says: (argument) => `round ${argument} ${way} to ${target}.`,
        holds,
        isBroken: (value) => `number(${value}) % ${step} != 0`,
        constants,
      };
    }
  }
};

/** The user's number, perhaps in another unit, but never past a limit. */
export const bound: Proposer = function* (uses) {
  for (const sign of [1, -1]) {
    const limit = numberOf(best(uses, ({ right }) => sign * numberOf(right))?.right);
    const atLimit = uses.filter(({ right, wrong }) => numberOf(right) === limit && wrong !== undefined);
    for (const times of [1, ...unitFactors]) {
      const asked = ({ request, wrong }: Use): boolean =>
        quantitiesIn(request).some(
          ({ value }) =>
            [value, tidy(value * times)].includes(numberOf(wrong)) && sign * (value * times - limit) > 0,
        );
      const within = uses.filter(({ right }) => numberOf(right) !== limit);
      const scaled = follows((value) => value * times);
      if (atLimit.length < 2 || !most(atLimit, asked) || (times !== 1 && !most(within, scaled))) continue;
      const rule = boundRule(sign, limit, times);
      yield times === 1 && isOnlyNumber(uses, rule) ? pastLimit(rule, sign, limit) : rule;
    }
  }
};

function boundRule(sign: number, limit: number, times: number): ValueRule {
  const [side, more] = sign > 0 ? ['most', 'more'] : ['least', 'less'];
  const unit = times === 1 ? '' : `the user's number times ${times}, but `;
  return {
    says: (argument) =>
      `${argument} is ${unit}at ${side} ${limit}. If the user asks for ${more}, use ${limit}.`,
    holds: follows((value) => sign * Math.min(sign * value * times, sign * limit)),
    isBroken: (value) => `number(${value}) ${sign > 0 ? '>' : '<'} ${limit}`,
    excerpts: [`${limit}`],
    constants: times === 1 ? [`${limit}`] : [`${times}`, `${limit}`],
  };
}

/** Where a request has one number, that is the one which the rule is about. */
function isOnlyNumber(uses: readonly Use[], { holds }: ValueRule): boolean {
  const single = uses.filter(({ request }) => numbersIn(request).length === 1);
  return single.length > uses.length / 2 && single.every(holds);
}

function pastLimit(rule: ValueRule, sign: number, limit: number): ValueRule {
  const direction = (argument: string): string => `with ${argument} ${limit}.`;
  return {
    ...rule,
    only: { condition: limitTest(sign, limit), direction },
    says: (argument) => `${direction(argument)} It takes no ${sign > 0 ? 'more' : 'less'}.`,
  };
}
