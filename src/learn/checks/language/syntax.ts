import { type ASTNode, Environment, type ParseError, serialize } from '@marcbachmann/cel-js';
import { messageOf, UsageError } from '../../../core/errors.js';

let parser: Environment | undefined;

/** The library only parses. Its evaluator has no bound on cost, and keeps integers apart from JSON's numbers. */
export function parse(source: string): ASTNode {
  parser ??= new Environment({ enableOptionalTypes: true, limits: { maxAstNodes: 1000, maxDepth: 60 } });
  try {
    return parser.parse(source).ast;
  } catch (error) {
    const { summary = messageOf(error), range } = error as Partial<ParseError>;
    throw mistakeAt({ input: source, start: range?.start ?? 0 }, `${summary.replace(/\.$/, '')}.`);
  }
}

export function textOf(node: ASTNode): string {
  return serialize(node);
}

const shownAround = 50;

/** An error that shows the place under the line. */
export function mistakeAt({ input, start }: Pick<ASTNode, 'input' | 'start'>, problem: string): UsageError {
  const before = input.slice(0, start).split('\n');
  const column = before.at(-1)?.length ?? 0;
  const from = Math.max(0, column - shownAround);
  const line = input.split('\n')[before.length - 1]?.slice(from, column + shownAround) ?? '';
  const place = `${input.includes('\n') ? `line ${before.length}, ` : ''}column ${column + 1}`;
  const pointer = `${' '.repeat(column - from)}^`;
  return new UsageError(
    `The check has a mistake at ${place}. ${problem}\n  ${line.replace(/\p{Cc}/gu, ' ')}\n  ${pointer}`,
  );
}
