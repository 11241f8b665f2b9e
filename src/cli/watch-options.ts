import { InvalidArgumentError, Option } from 'commander';
import type { MemoryWatch } from '../attach/memory/watcher.js';
import { UsageError } from '../core/errors.js';
import type { Store } from '../core/store.js';
import type { ModelOptions } from '../platform/models/named.js';
import { wholeNumber, wordList } from './options.js';

export interface WatchFlags extends Pick<MemoryWatch, 'reflectOn' | 'maxReflections'> {
  watchModel?: string;
  reflector?: string;
  reflectionWait?: number;
  guard?: MemoryWatch['guards'];
  check?: MemoryWatch['checks'];
  approvalWait: number;
}

function guards(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, tool, given = 'second-look'] = /^([^=]+)(?:=\s*(\S+)\s*)?$/.exec(text) ?? [];
  const names = wordList(tool ?? '');
  const kind = given.toLowerCase();
  // A kind that is joined on with anything but "=" would pass for a name, and leave the tool unguarded.
  if (names.length === 0 || names.some((name) => /(?:^|[\s:])(?:approval|second-look)$/i.test(name)))
    throw new InvalidArgumentError(
      "Give a tool's name and optionally a kind of guard, such as cancel_order=approval.",
    );
  const twice = names.find((name) => Object.hasOwn(earlier, name) && earlier[name] !== kind);
  if (twice)
    throw new InvalidArgumentError(`${twice} already has the guard ${earlier[twice]}. Give it one kind.`);
  return { ...earlier, ...Object.fromEntries(names.map((name) => [name, kind])) };
}

function checks(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, ids, kind] = /^([^=]+)=\s*(\S+)\s*$/.exec(text) ?? [];
  if (!ids || !kind)
    throw new InvalidArgumentError("Give a lesson's id and a kind, such as 3f9a1c2b=refuse.");
  return { ...earlier, ...Object.fromEntries(wordList(ids).map((id) => [id, kind.toLowerCase()])) };
}

function seconds(text: string): number {
  if (wholeNumber(1)(text) <= 86_400) return Number(text);
  throw new InvalidArgumentError('Give at most 86400 seconds.');
}

/** For `serve`. `watchIn` reads them. */
export const watchOptions = (): Option[] =>
  [
    new Option(
      '--reflect-on <a,b>',
      'reflect during a conversation on these triggers: foresight, tool-error, loop, correction, unsure or every:N',
    ).argParser((text, earlier?: string[]) => wordList(text.toLowerCase(), earlier)),
    new Option(
      '--watch-model <name>',
      "the model that writes those reflections, and predicts the user's reply for foresight",
    ),
    new Option('--reflector <name>', 'write them with a model that `unrepeat train` made, instead'),
    new Option('--max-reflections <n>', 'the most reflections in one conversation (default: 3)').argParser(
      wholeNumber(0),
    ),
    new Option(
      '--reflection-wait <seconds>',
      'how long a request may wait for a reflection (default: 15)',
    ).argParser(seconds),
    new Option(
      '--guard <tools[=kind]>',
      "guard calls of these tools: `show` adds their lessons, `second-look` (the default) has the model reconsider, and `approval` waits for a person; '*' means every tool not in --reads; may be repeated",
    ).argParser(guards),
    new Option(
      '--check <lessons=kind>',
      "what happens when these lessons' checks fire: second-look (the default), approval or refuse; '*' means all other lessons; may be repeated",
    ).argParser(checks),
    new Option('--approval-wait <seconds>', 'decline a held call if nobody has answered in this time')
      .argParser(seconds)
      .default(300),
  ].map((option) => option.helpGroup('Inside a conversation:'));

export async function watchIn(
  flags: WatchFlags & ModelOptions & { upstream?: string; reads?: string[] },
  store: () => Promise<Store>,
): Promise<MemoryWatch | undefined> {
  const { reflectOn, watchModel, reflector, maxReflections, reflectionWait, guard, baseUrl, contextSize } =
    flags;
  if (!reflectOn && (watchModel ?? reflector))
    throw new UsageError('Say when to reflect, such as --reflect-on tool-error,correction.');
  if (!reflectOn && !guard) return flags.check && { checks: flags.check };
  if (!flags.upstream) throw new UsageError('Reflection and guards work through the proxy. Add --upstream.');
  if (reflectOn && !watchModel && (!reflector || reflectOn.includes('foresight')))
    throw new UsageError(
      '--reflect-on needs a model. Add --watch-model local, or --watch-model PROVIDER:NAME.',
    );
  const [{ namedModel }, { trainedReflector }, { trainedModel }] = await Promise.all([
    import('../platform/models/named.js'),
    import('../lab/strategies/trained-reflector.js'),
    import('../lab/train/reflectors.js'),
  ]);
  return {
    reflectOn,
    model: watchModel && namedModel(watchModel, { baseUrl, contextSize }),
    reflector: reflector === undefined ? undefined : trainedReflector(trainedModel(reflector, await store())),
    maxReflections,
    waitMs: reflectionWait && reflectionWait * 1000,
    guards: guard,
    checks: flags.check,
    reads: flags.reads,
  };
}
