// What users may rely on, a line for each thing. A release may add lines to promised/, and may not change or
// remove one in a way that breaks a program. After an addition: npm run test:package -- promises --update
import { cpSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import { expect, onTestFinished, test } from 'vitest';
import { settable } from '../../src/cli/config/risks.js';
import { program } from '../../src/cli/program.js';
import { servedModel, unrepeat } from '../support/cli.js';
import { scratch } from '../support/scratch.js';
import { declaredBy } from './declarations.js';

const promised = (name: string, lines: string[]) =>
  expect(`${lines.join('\n')}\n`).toMatchFileSnapshot(`promised/${name}.txt`);

test('the library', async () => {
  await promised('library', declaredBy('dist/index.d.ts'));
  await promised('sandbox', declaredBy('dist/platform/sandbox/index.d.ts'));
});

test('the commands, their flags and the settings', async () => {
  const linesOf = (command: Command, name: string): string[] => [
    `${name} ${command.usage()}`,
    ...command.options
      .map(({ flags, argChoices = [] }) => `${name} ${flags} ${argChoices.join('|')}`.trim())
      .sort(),
    ...command.commands.flatMap((child) => linesOf(child, `${name} ${child.name()}`)),
  ];
  await promised('commands', [
    ...linesOf(program(), 'unrepeat'),
    ...settable.map((name) => `setting ${name}`),
  ]);
});

test('the routes', async () => {
  const server = unrepeat(scratch(), ['serve', '--port', '0', '--json']);
  onTestFinished(async () => void (server.child.kill() && (await server)));
  const { url } = JSON.parse(await new Promise<string>((done) => server.child.stdout.once('data', done)));
  const { paths } = await (await fetch(`${url}/api/openapi.json`)).json();
  const lines = Object.entries<object>(paths).flatMap(([path, methods]) =>
    Object.entries(methods).flatMap(([method, { parameters, requestBody, responses }]) =>
      [
        ...parameters.map((one) => `${one.in} ${one.name}`),
        ...schemaFields(requestBody?.content['application/json']?.schema, 'body'),
        ...schemaFields(responses[200].content['application/json'].schema, 'answer'),
      ].map((line) => `${method} ${path} ${line}`),
    ),
  );
  await promised('routes', [...new Set(lines)].sort());
});

function schemaFields(
  { type, properties = {}, required = [], items, anyOf = [] } = {},
  path: string,
): string[] {
  return [
    ...(type ? [`${path}: ${type}`] : []),
    ...Object.entries(properties).flatMap(([name, one]) =>
      schemaFields(one, `${path}.${name}${required.includes(name) ? '' : '?'}`),
    ),
    ...(items ? schemaFields(items, `${path}[]`) : []),
    ...anyOf.flatMap((one) => schemaFields(one, path)),
  ];
}

/** The keys under these are the user's data. */
const dataKeyed = /\.(?:arguments|parameters|hidden|rows)$/;

function fieldsOf(value: unknown, path: string): string[] {
  if (Array.isArray(value))
    return value.length > 0 ? value.flatMap((one) => fieldsOf(one, `${path}[]`)) : [`${path}[]`];
  if (value === null || typeof value !== 'object' || dataKeyed.test(path))
    return [`${path}: ${value === null ? 'null' : typeof value}`];
  return Object.entries(value).flatMap(([name, one]) => fieldsOf(one, `${path}.${name}`));
}

test('the fields that --json gives on the examples', async () => {
  const cwd = scratch();
  cpSync('examples/identity', join(cwd, 'agent'), { recursive: true });
  const { flags } = await servedModel(() => 'I will look before I act.');
  const lines: string[] = [];
  async function printed(name: string, ...args: string[]) {
    const { json, stderr } = await unrepeat(cwd, [
      ...name.replace(/ \(.*/, '').split(' '),
      ...args,
      '--json',
    ]);
    expect(json?.error, `${name}: ${stderr}`).toBeUndefined();
    lines.push(...[...new Set(fieldsOf(json, `${name} `))].sort());
    return json;
  }

  await printed('import', resolve('examples/house-rules/runs.jsonl'));
  const { lessons, types } = await printed('learn');
  const { diagnoses } = await printed('diagnose');
  await printed('show (a trajectory)', diagnoses[0].trajectory);
  await printed('show (a type)', types[0].id);
  await printed('show (a lesson)', lessons[0].id);
  await printed('label', diagnoses[0].trajectory, 'fail');
  await printed('lessons approve', lessons[0].id);
  await printed('lessons search', 'refund');
  await printed('lessons add', 'Greet the customer by name.');
  for (const name of ['lessons list', 'lessons effects', 'taxonomy list', 'taxonomy timeline', 'methods'])
    await printed(name);
  await printed('reflect start', 'agent');
  await printed('reflect log', 'agent');
  await printed('train export', 'data');
  await printed('run', 'house-rules', '--limit', '2', '--trials', '2', ...flags);
  await printed('compare', 'house-rules', '--limit', '4', '--methods', 'retry,reflexion,lessons', ...flags);
  await printed('prove', 'house-rules', '--lessons', lessons[1].id, '--limit', '40', ...flags);
  await printed('report');
  await printed('store agents');
  await printed('store copy', 'copy.db');
  await printed('store prune', '--older-than', '90d');
  await promised('json', lines);
});
