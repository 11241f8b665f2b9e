import { UsageError } from '../../core/errors.js';
import type { Model, Models } from '../../core/model.js';
import type { Actor, Evaluator } from '../../core/roles.js';
import { chainOfThought } from '../actors/chain-of-thought.js';
import { direct } from '../actors/direct.js';
import { react } from '../actors/react.js';
import { textActions } from '../actors/text-actions.js';
import { command } from '../evaluators/command.js';
import { exactMatch, f1 } from '../evaluators/match.js';
import { modelJudge } from '../evaluators/model-judge.js';
import { stuck } from '../evaluators/stuck.js';

const actors = new Map<string, (model: Model) => Actor>([
  ['direct', (model) => direct({ model })],
  ['chain-of-thought', (model) => chainOfThought({ model })],
  ['react', (model) => react({ model })],
  ['react-text', (model) => react({ model: textActions(model) })],
]);

export function actorNamed(name: string, models: Models): Actor {
  const make = actors.get(name);
  if (make) return make(models('actor'));
  throw new UsageError(
    `There is no actor "${name}". Choose from: ${[...actors.keys()].join(', ')}, or give a module, command:LINE or a URL.`,
  );
}

interface Case {
  id: string;
  expected?: readonly string[];
}

/** For a spec such as `f1:0.5` or `command:npm test`. */
export function evaluatorNamed(spec: string, models: Models, { id, expected }: Case): Evaluator {
  const [, name, detail] = /^([^:]*)(?::\s*(.+))?$/s.exec(spec) ?? [];
  if (name === 'command' && detail) return command(detail);
  if (name === 'judge') return modelJudge({ model: models('evaluator'), criteria: detail });
  if (name === 'stuck') return stuck();
  const threshold = Number(detail ?? 0.8);
  if (spec !== 'exact' && !(name === 'f1' && threshold > 0 && threshold <= 1)) {
    throw new UsageError(
      `There is no evaluator "${spec}". Choose from: exact, f1[:THRESHOLD], command:LINE, judge[:CRITERIA], stuck, person.`,
    );
  }
  if (expected) return name === 'f1' ? f1(expected, threshold) : exactMatch(expected);
  throw new UsageError(
    `Task ${id} has no \`expected\` answer to match. Give it one, or judge another way: --evaluator command:LINE, judge or person.`,
  );
}
