import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import { expect, test } from 'vitest';
import { program } from '../../../src/cli/program.js';
import * as library from '../../../src/index.js';
import { blocksOf, pages } from '../../support/manual.js';

const all = (command: Command): Command[] => [command, ...command.commands.flatMap(all)];

/** What the command line's parser says against a line. Nothing is run. */
function objectionTo(line: string) {
  const root = program();
  for (const command of all(root)) {
    command.exitOverride().configureOutput({ writeOut() {}, writeErr() {} });
    if (command.commands.length === 0) command.action(() => {});
  }
  const words = [...line.matchAll(/(?:'[^']*'|"[^"]*"|[^\s'"])+/g)].map(([word]) => word);
  const end = words.findIndex((word) => /^(?:#|\d?>|<$|\||&&)/.test(word));
  const given = words.slice(0, end < 0 ? undefined : end).map((word) => word.replace(/^(['"])(.*)\1$/, '$2'));
  try {
    root.parse(
      given.map((word) => (word === 'N' ? '1' : word)),
      { from: 'user' },
    );
  } catch (error) {
    if (error.exitCode !== 0) return `${line}: ${error.message}`;
  }
}

const linesIn = (text: string) =>
  [...text.replaceAll('\\\n', ' ').matchAll(/(?:^\s*|&& |\| )(?:[A-Z_]+=\S+ )*unrepeat (?=(.+))/gm)].map(
    ([, line]) => line,
  );

test("every command's help has an example, and it parses", () => {
  expect(objectionTo('learn --modle local')).toContain('unknown option');
  for (const command of all(program()).filter(({ commands }) => commands.length === 0)) {
    const help: string[] = [];
    command.configureOutput({ writeOut: (text) => help.push(text) }).outputHelp();
    const examples = linesIn(help.join(''));
    expect(examples, command.name()).not.toEqual([]);
    expect(examples.flatMap((line) => objectionTo(line) ?? [])).toEqual([]);
  }
});

test('every command in the manual parses', () => {
  const lines = blocksOf('sh').flatMap(({ code }) => linesIn(code));
  expect(lines.length).toBeGreaterThan(50);
  expect(lines.flatMap((line) => objectionTo(line) ?? [])).toEqual([]);
});

test('the reference names every command and every export', () => {
  const text = readFileSync('docs/reference.md', 'utf8');
  const names = [...program().commands.map((command) => command.name()), ...Object.keys(library)];
  expect(names.filter((name) => !text.includes(`\`${name}\``))).toEqual([]);
});

test('every link in the manual leads somewhere', () => {
  const anchorsIn = (file: string) =>
    [...readFileSync(file, 'utf8').matchAll(/^#+ (.+)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = pages.flatMap(({ path, text }) =>
    [...text.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].flatMap(([link, to, anchor]) => {
      const file = to ? join(dirname(path), to) : path;
      return existsSync(file) && (!anchor || anchorsIn(file).includes(anchor)) ? [] : `${path} ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test('every guarantee names tests that exist', () => {
  const links = [...readFileSync('test/guarantees.md', 'utf8').matchAll(/\[([^\]]+)\]\((\S+?\.ts)\)/g)];
  expect(links.length).toBeGreaterThan(32);
  expect(
    links.filter(([, title, file]) => !readFileSync(join('test', file), 'utf8').includes(title)).map(String),
  ).toEqual([]);
});

test('a command with many flags shows its usual ones first', () => {
  for (const command of all(program()).filter(({ options }) => options.length > 16))
    expect(/^\w[\w ]*:$/m.exec(command.helpInformation())?.[0], command.name()).toBe('Usual options:');
});
