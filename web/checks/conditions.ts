import type { UsedTool } from '../../src/browse/tools.js';
import { isShellTool } from '../../src/learn/checks/shell/tool.js';

/** A common form of check, for someone who does not know the language yet. */
export interface Condition {
  label: string;
  stopWhen: string;
  /** A first wording of what the agent is told. It holds no number or phrase that the reader is meant to change. */
  rule?: string;
}

const literal = (text: string): string => `'${text.replace(/['\\]/g, '\\$&')}'`;

const isField = (name: string): boolean => /^(?!(?:in|null|true|false)$)[A-Za-z_]\w*$/.test(name);

const onReplies: Condition[] = [
  { label: 'The reply has a phrase', stopWhen: "reply.mentions('I cannot help')" },
  { label: 'The reply is too long', stopWhen: 'size(reply) > 2000' },
  {
    label: 'The last call failed',
    stopWhen: 'size(calls) > 0 && calls.last().failed',
    rule: 'Your last call failed. Fix it, or tell the user, before you end your turn.',
  },
];

/** With no tool, they are for the reply that ends a turn. */
export function conditionsFor(tool: string, tools: readonly UsedTool[]): Condition[] {
  if (!tool) return onReplies;
  const own = tools.find(({ name }) => name === tool)?.arguments ?? [];
  const onCommands = {
    label: 'It runs a certain command',
    stopWhen: "runs(args.command, 'git push --force')",
  };
  return [
    ...(isShellTool(tool) ? [onCommands] : own.filter(({ name }) => isField(name)).flatMap(onArgument)),
    {
      label: 'The same call has failed before',
      stopWhen: `calls.exists(c, c.name == ${literal(tool)} && c.args == args && c.failed)`,
      rule: 'That call has failed already. Change it, or take another way.',
    },
    {
      label: 'The user has not just said yes',
      stopWhen: "!messages.last().mentions('yes')",
      rule: `Get the user's confirmation before you call \`${tool}\`.`,
    },
    ...tools
      .filter(({ name }) => name !== tool)
      .map(({ name }) => ({
        label: `${name} was not called first`,
        stopWhen: `!calls.exists(c, c.name == ${literal(name)} && !c.failed)`,
        rule: `Call \`${name}\` before \`${tool}\`.`,
      })),
  ];
}

function onArgument({ name, type }: UsedTool['arguments'][number]): Condition {
  const field = `args.${name}`;
  if (type === 'number')
    return { label: `${name} is over a limit`, stopWhen: `has(${field}) && number(${field}) > 100` };
  return {
    label: `${name} is a value that nobody gave`,
    stopWhen: `has(${field}) && !seen(${field})`,
    rule: `Take \`${name}\` from the user or from an earlier result. Do not guess it.`,
  };
}

/** Both have to hold. What was typed stays whole. */
export function joined(typed: string, added: string): string {
  const first = typed.trim();
  if (!first) return added;
  return `${/\|\||\?/.test(first) ? `(${first}${first.includes('//') ? '\n' : ''})` : first}\n&& ${added}`;
}
