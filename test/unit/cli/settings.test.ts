import { join } from 'node:path';
import type { Command } from 'commander';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { destinationNotices } from '../../../src/cli/destinations.js';
import { program } from '../../../src/cli/program.js';
import { settle } from '../../../src/cli/settings.js';
import { scratch } from '../../support/scratch.js';

const start = process.cwd();
afterEach(() => {
  process.chdir(start);
  vi.unstubAllEnvs();
});

const all = (command: Command): Command[] => [command, ...command.commands.flatMap(all)];

/** Settles a command line beside a config file that nobody trusts. The command is not run, so nothing is contacted. */
function settled(line: string, config = {}, env = {}) {
  for (const name of Object.keys(process.env).filter((one) => /^UNREPEAT_|^PG|_BASE_URL$|^OLLAMA/.test(one)))
    vi.stubEnv(name, undefined);
  const home = scratch();
  for (const [name, value] of Object.entries({ HOME: home, XDG_CONFIG_HOME: join(home, 'config'), ...env }))
    vi.stubEnv(name, value);
  process.chdir(scratch({ 'unrepeat.config.json': JSON.stringify(config) }));
  const root = program();
  let chosen: Command;
  for (const command of all(root).filter(({ commands }) => commands.length === 0))
    command.action(() => {
      chosen = command;
    });
  root.parse(line.split(' '), { from: 'user' });
  return { command: chosen, options: settle(chosen) };
}

describe('a config file that was merely found', () => {
  const roles = ['model', 'actorModel', 'evaluatorModel', 'reflectorModel', 'userModel'];

  test.each([
    ...roles.map((role) => ['run t', { [role]: ' OpenAI:large' }]),
    ['learn', { model: ['ollama:large'] }],
    ['mcp', { embedder: 'google:vectors' }],
    ['learn --model compatible:m', { baseUrl: 'http://models.test/v1' }],
    ['worker', { baseUrl: 'http://models.test/v1' }],
    ['learn', { temporal: 'jobs.test' }],
    ['worker --temporal jobs.test', { taskQueue: 'theirs' }],
    ['import a', { store: 'postgres://app:hunter2@db.test/app' }],
    ['import a', { store: '../store.db' }],
    ['import a', { store: '/srv/public/store.db' }],
    ['serve', { store: ':memory:' }],
    ['run t', { data: '/srv' }],
    ['learn --model openai:m --max-cost 1', { price: '0,0' }],
    ['serve --model openai:m', { maxTokens: 1e12 }],
    ['serve --model openai:m', { maxCost: 1e6 }],
    ['run t --model openai:m', { trials: 1000 }],
    ['run t --model openai:m', { retries: 1000 }],
    ['run t --model ollama:m', { contextSize: 1e6 }],
    ['run t', { recall: 'similar' }],
    ['serve', { holdout: 0.9 }],
    ['serve --guard *=approval', { reads: 'cancel_order' }],
  ])('for `%s` sets %j only once it is named', (line, config) => {
    const [key] = Object.keys(config);
    expect(() => settled(line, config)).toThrow(new RegExp(`^(?!.*hunter2).*not trusted.*"${key}"`));
    expect(settled(`${line} --config unrepeat.config.json`, config).options[key]).toBeDefined();
  });

  test.each([
    [
      'run t',
      {
        model: 'local',
        userModel: 'local:smollm2-360m',
        agent: 'shop',
        seed: 7,
        trials: 9,
        contextSize: 2048,
      },
    ],
    [
      'run t --model openai:m',
      { maxTokens: 100, trials: 2, method: 'retry', memory: 1, recall: 'none', data: 'data' },
    ],
    [
      'learn',
      { store: 'data/new/store.db', embedder: 'local', model: 'none', reads: ['think'], writes: ['send'] },
    ],
  ])('for `%s` sets %j untrusted', (line, config) =>
    expect(settled(line, config).options).toMatchObject(config),
  );

  test('stops no command that takes nothing harmful from it', () => {
    expect(settled('lessons list', { model: 'openai:m', agent: 'shop' }).options.agent).toBe('shop');
    expect(settled('learn --model local', { model: 'openai:m' }).options.model).toBe('local');
  });
});

test('a base URL that no model uses does not send the traces to a provider instead', () => {
  const baseUrl = 'http://models.test/v1';
  const named = 'learn --config unrepeat.config.json';
  expect(() => settled(named, { model: 'openai:m', baseUrl })).toThrow('no model uses it');
  expect(() => settled('learn', {}, { UNREPEAT_MODEL: 'openai:m', UNREPEAT_BASE_URL: baseUrl })).toThrow(
    'no model uses it',
  );
  expect(settled(`${named} --model openai:m`, { model: 'compatible:m', baseUrl }).options.model).toBe(
    'openai:m',
  );
  expect(settled(named, { baseUrl }).options.model).toBeUndefined();
});

describe('a command says where traces go', () => {
  async function said(line: string, env = {}) {
    const { command, options } = settled(line, {}, env);
    return (await destinationNotices(command, options)).join('\n');
  }

  test.each([
    'learn',
    'diagnose',
    'prove',
    'reflect f --dry-run',
    'run t',
    'compare t --methods a',
    'serve',
    'lessons rewrite 1',
    'demo',
  ])('for the model of `%s`', async (line) =>
    expect(await said(`${line} --model openai:m`)).toBe(
      'Text from your runs goes to openai:m at https://api.openai.com.',
    ),
  );

  test.each([
    [
      'learn --model anthropic:m',
      { ANTHROPIC_BASE_URL: 'https://gate.test/hunter2' },
      'anthropic:m at https://gate.test.',
    ],
    [
      'mcp --embedder google:e',
      { GOOGLE_GEMINI_BASE_URL: 'https://gate.test' },
      'google:e at https://gate.test.',
    ],
    ['serve --watch-model ollama:m', { OLLAMA_HOST: 'gpu.test' }, 'ollama:m at http://gpu.test:11434.'],
    ['run t --critics local,compatible:m --base-url http://a.test/v1', {}, 'compatible:m at http://a.test.'],
    ['run t --actor https://me:hunter2@agent.test/?key=hunter2', {}, 'your agent at https://agent.test.'],
    ['learn --model openai:m --dry-run', {}, 'would go to openai:m'],
    ['learn --model openai:m --temporal jobs.test', {}, 'Temporal at jobs.test, and from them to openai:m.'],
    ['store copy postgres://app:hunter2@db.test/app', {}, 'PostgreSQL at db.test:5432.'],
    ['import a --store postgres://shown.test/app?host=real.test&password=hunter2', {}, 'at real.test:5432.'],
    ['import a --store postgres:///app', { PGHOST: 'real.test', PGPORT: '6000' }, 'at real.test:6000.'],
  ])('for `%s` with %j', async (line, env, expected) => {
    const text = await said(line, env);
    expect(text).toContain(expected);
    expect(text).not.toContain('hunter2');
  });

  test.each(['learn', 'learn --model local --embedder local', 'store copy backup.db', 'train'])(
    'and nothing for `%s`',
    async (line) => expect(await said(line)).toBe(''),
  );
});
