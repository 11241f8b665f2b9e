import type { NextStep, StoreFlags } from '../command.js';
import { paragraphs, terminalWidth } from '../views/page.js';

export function nextStepText({ purpose, command }: NextStep, flags: StoreFlags): string {
  return `${paragraphs([[purpose]], terminalWidth())}\n  ${pasteable(command, flags)}`;
}

/** A command line for a shell, which reaches the same store and agent as the present command. */
export function pasteable(command: readonly string[], { store, agent }: StoreFlags): string {
  const isNamed = (flag: string): boolean => command.some((word) => word.split('=')[0] === flag);
  // A URL that the environment gives needs no flag, and would lose its password in one.
  const isInherited = store?.includes('://') && store === process.env.UNREPEAT_STORE;
  const given = { '--store': isInherited ? undefined : store, '--agent': agent };
  const flags = Object.entries(given).flatMap(([flag, value]) =>
    value && !isNamed(flag) ? [flag, value] : [],
  );
  return [programName(), ...[...command, ...flags].map(withoutPassword).map(quoted)].join(' ');
}

/** The present command, for real. */
export const withoutDryRun = (): string[] => process.argv.slice(2).filter((word) => word !== '--dry-run');

/** A copy in a project's `node_modules`, or a clone that npx has linked, is not on the PATH. */
function programName(): string {
  const path = `${process.argv[1]}`;
  const isLinked = /node_modules[\\/]\.bin[\\/]unrepeat$/.test(path);
  const isFetched = path.includes('_npx') && process.env.npm_package_name !== 'unrepeat';
  return isLinked && !isFetched ? 'npx unrepeat' : 'unrepeat';
}

const quoted = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

function withoutPassword(word: string): string {
  const [, flag = '', address] = /^(--[\w-]+=)?\s*([a-z]+:\/\/.*)$/is.exec(word) ?? [];
  const url = address && URL.parse(address);
  if (!url) return word;
  const secrets = [...url.searchParams.keys()].filter((name) => /password/i.test(name));
  if (!url.password && secrets.length === 0) return word;
  url.password = '';
  for (const name of secrets) url.searchParams.delete(name);
  return flag + url.href;
}
