import { hosts } from '../../attach/hooks/hosts/index.js';
import { lessonStatuses } from '../../core/lesson.js';
import { benchmarks } from '../../lab/benchmarks/index.js';
import { platformNames } from '../../traces/pull/options.js';
import { scripts } from './scripts.js';

/** What may be typed at one place. */
export interface Values {
  words?: readonly { word: string; description?: string }[];
  files?: boolean;
  /** Several may be joined with commas. */
  isList?: boolean;
}

export const named = (words: Iterable<string>): Values => ({ words: [...words].map((word) => ({ word })) });

const listOf = (words: Iterable<string>): Values => ({ ...named(words), isList: true });

async function methods(): Promise<Values> {
  const { methods: all } = await import('../../lab/methods/index.js');
  return { words: all.map(({ name, summary }) => ({ word: name, description: summary })) };
}

async function localModels(): Promise<string[]> {
  return (await import('../../platform/models/local/catalogue.js')).catalogue.map(({ name }) => name);
}

async function models(): Promise<Values> {
  const [{ addresses }, { defaultEmbedder }] = await Promise.all([
    import('../../platform/models/sdk/addresses.js'),
    import('../../platform/models/local/catalogue.js'),
  ]);
  const local = (await localModels()).filter((name) => name !== defaultEmbedder);
  const providers = [...Object.keys(addresses), 'batch'].map((name) => `${name}:`);
  return named(['local', ...providers, ...local.map((name) => `local:${name}`)]);
}

type Source = () => Values | Promise<Values>;

/** By the name of a flag or an argument, with its command in front where the name alone is not enough. */
const sources: Record<string, Source> = {
  '--method': methods,
  '--methods': async () => ({ ...(await methods()), isList: true }),
  '--actor': () => ({ ...named(['direct', 'chain-of-thought', 'react', 'react-text']), files: true }),
  '--evaluator': () => named(['exact', 'f1', 'command:', 'judge', 'stuck', 'person']),
  '--redact': () => listOf(['emails', 'phones']),
  '--status': () => listOf(['all', ...lessonStatuses]),
  '--by': () => named(['model', 'tag']),
  'score --by': () => ({}),
  'init --host': () => listOf(Object.keys(hosts)),
  'start --base': async () => named(await localModels()),
  'fetch name': async () => named(await localModels()),
  'remove name': async () => named([...(await localModels()), 'engine']),
  'copy to': () => ({ files: true }),
  tasks: () => ({ ...named(benchmarks.keys()), files: true }),
  benchmark: () => named(benchmarks.keys()),
  platform: () => named(platformNames),
  host: () => named(Object.keys(hosts)),
  shell: () => named(Object.keys(scripts)),
  verdict: () => named(['pass', 'fail']),
};

/** `placeholder` is the value's name in the usage, such as `file`. */
export async function valuesFor(command: string, name: string, placeholder: string): Promise<Values> {
  const source = sources[`${command} ${name}`] ?? sources[name];
  if (source) return source();
  if (/^--(\w+-)?model$/.test(name)) return models();
  return { files: /^(file|folder|paths?|place|runs)$/.test(placeholder) };
}
