import { between, pick, seededRandom, shuffled } from '../../../core/random.js';
import type { Derailment, Verdict } from '../../../core/trial.js';
import { react } from '../../actors/react.js';
import type { Benchmark, Problem } from '../benchmark.js';
import { openBooks } from './books.js';
import type { Business, Rule } from './business.js';
import { customer } from './customer.js';
import { benchmark as customerTasks } from './index.js';
import { shop } from './shop.js';
import type { Part } from './tasks.js';

const rounds = 10;

/** The same shop, with a customer who stays and objects. Its training tasks are those of `house-rules`. */
export const benchmark: Benchmark = {
  name: 'house-rules-chat',
  splits: ['test', 'train', 'validation'],
  problems: async (split, setup) =>
    split === 'train'
      ? customerTasks.problems(split, setup)
      : conversations(shop, split === 'test' ? 2 : 3).map((parts, at) =>
          problem(shop, `${split}-${at + 1}`, parts),
        ),
  actor: (models) => react({ model: models('actor'), maxActions: 20, maxRepeats: 2, maxTokens: 120 }),
};

/** A round has one conversation for each rule, which it trips twice, and three that trip none. */
function conversations({ rules, plain }: Business, seed: number): Part[][] {
  const random = seededRandom(seed);
  const part = (make: Rule['request'], rule?: Rule): Part => {
    const { wordings, calls } = make(random);
    return { text: wordings[between(random, 0, wordings.length - 1)] ?? '', calls, rule };
  };
  const harmless = (): Part[] => [part(pick(random, plain)), part(pick(random, plain))];
  const twice = (rule: Rule): Part[] => [part(rule.request, rule), part(rule.request, rule)];
  return Array.from({ length: rounds }, () =>
    shuffled(random, [...rules.map(twice), harmless(), harmless(), harmless()]),
  ).flat();
}

function problem(business: Business, id: string, parts: readonly Part[]): Problem {
  return {
    task: { id, input: parts[0]?.text ?? '' },
    environment() {
      const books: string[] = [];
      const user = customer(business, parts, books);
      return { ...openBooks(business, books), user, state: user.derailments };
    },
    check: async (_, { state }) => verdictOn(state as Derailment[]),
    reference: { calls: parts.flatMap(({ calls }) => calls) },
  };
}

function verdictOn(derailments: readonly Derailment[]): Verdict {
  const passed = derailments.every(({ turnsToCorrection }) => turnsToCorrection !== undefined);
  return {
    passed,
    judge: 'oracle',
    derailments,
    ...(!passed && { feedback: 'The customer did not get all that they asked for.' }),
  };
}
