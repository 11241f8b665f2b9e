import { UnrepeatError } from '../../core/errors.js';
import type { Definition } from '../command.js';
import { type EffectFlags, effectOptions, effectsOf } from '../effect-input.js';
import { modelSettings } from '../options.js';
import { type ReadingFlags, readingOptions } from '../reading-options.js';
import { importPaths, nothingRead, type TraceFlags, traceOptions } from '../trace-input.js';
import { type PageFlags, pageOf } from '../views/page.js';

type Flags = TraceFlags & EffectFlags & PageFlags & ReadingFlags;

export const diagnose: Definition<Flags> = {
  usage: 'diagnose [paths...]',
  summary: 'Say where and why each failed run went wrong, and write no lesson',
  examples: ['diagnose ./traces', 'diagnose results.json.gz --model local --json'],
  options: () => [...effectOptions(), ...traceOptions(), ...readingOptions()],

  async action(invocation) {
    const {
      args: [paths = []],
      options,
      scope,
    } = invocation;
    const [app, { checkModelWork }, { decisiveFaults }, { diagnoseView }] = await Promise.all([
      import('../../learn/index.js'),
      import('../../learn/options.js'),
      import('../../browse/decisive-faults.js'),
      import('../views/diagnose.js'),
    ]);
    const settings = { ...modelSettings(options), effects: effectsOf(options) };
    checkModelWork(settings);
    const ids: string[] | undefined = paths.length > 0 ? [] : undefined;
    const imported = await importPaths(invocation, ids);
    if (ids?.length === 0) throw nothingRead(paths, imported);
    const store = await invocation.store();

    const { tasks, ...work } = await app.diagnose(store, {
      ...settings,
      ...scope,
      only: ids,
    });
    if (tasks === 0) {
      throw new UnrepeatError('There are no traces yet. Name a file or a folder: unrepeat diagnose ./traces');
    }

    const diagnoses = await decisiveFaults(store, ids);
    const { skipped } = imported;
    return {
      json: { diagnoses, skipped, ...work },
      status: work.stopped ? 1 : undefined,
      text: diagnoseView(diagnoses, { ...pageOf(options), skipped, work }),
    };
  },
};
