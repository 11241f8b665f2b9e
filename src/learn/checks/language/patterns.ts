import { createRequire } from 'node:module';
import type { ASTNode } from '@marcbachmann/cel-js';
import type { RE2JS } from 're2js';
import { messageOf } from '../../../core/errors.js';
import type { Overload } from './functions.js';
import { mistakeAt } from './syntax.js';
import { Failure } from './values.js';

const limits = { characters: 500, instructions: 2000 };

/** The functions whose second argument is a pattern. */
export const patternFunctions = ['matches', 'find'];

/** RE2 takes time in proportion to the text and the pattern, so the cost is known beforehand. */
export function patternFunction(name: string, node: ASTNode): Overload {
  const pattern = patternIn(node);
  const stepsPerCharacter = Math.max(1, pattern.programSize() / 8);
  return {
    takes: ['string', 'string'],
    run([text], { budget }) {
      budget.spend(10 + (text as string).length * stepsPerCharacter);
      if (name === 'matches') return pattern.test(text as string);
      const matcher = pattern.matcher(text as string);
      if (!matcher.find()) return new Failure('the pattern is not in the text');
      return matcher.group(Math.min(1, matcher.groupCount()));
    },
  };
}

function patternIn(node: ASTNode): RE2JS {
  if (node.op !== 'value' || typeof node.args !== 'string')
    throw mistakeAt(node, 'A pattern must be written out in quotes. To look for a value, use contains.');
  const tooLarge = () => mistakeAt(node, 'The pattern is too large. Split it, or lower its counts.');
  if (node.args.length > limits.characters) throw tooLarge();
  const engine: typeof import('re2js') = createRequire(import.meta.url)('re2js');
  let pattern: RE2JS;
  try {
    pattern = engine.RE2JS.compile(node.args);
  } catch (error) {
    throw mistakeAt(node, `The pattern is not RE2, which cannot look ahead or back: ${messageOf(error)}.`);
  }
  if (pattern.programSize() > limits.instructions) throw tooLarge();
  return pattern;
}
