import { Option } from 'commander';
import { UsageError } from '../../core/errors.js';
import type { Definition } from '../command.js';
import { type PageFlags, pageOf } from '../views/page.js';

interface Flags extends PageFlags {
  beside?: string | true;
  full?: boolean;
}

export const show: Definition<Flags> = {
  usage: 'show [id]',
  summary: 'Read a trajectory, a failure type or a lesson',
  examples: ['show 39/3', 'show 39/3 --beside', 'show 4be1c07a --beside 39/0', 'show policy-violation'],
  options: () => [
    new Option(
      '--beside [id]',
      'another run in a second column (default: the closest trial with the other outcome)',
    ),
    new Option('--full', 'cut no step short'),
  ],

  async action({ args: [given], options, store }) {
    // In `show --beside ID`, the option has taken the only id.
    const [id, beside] = given === undefined ? [options.beside, true as const] : [given, options.beside];
    if (typeof id !== 'string') {
      throw new UsageError(
        'Say what to show: an id or its start, a run as TASK/TRIAL, or a type by its name.',
      );
    }
    const shown = await (await import('../../browse/show.js')).show(await store(), id, beside);
    const page = pageOf(options, beside ? 200 : 100);
    const text =
      shown.kind === 'type'
        ? (await import('../views/taxonomy.js')).typeView(shown.type, page)
        : shown.kind === 'lesson'
          ? (await import('../views/lesson.js')).lessonView(shown.lesson, page)
          : (await import('../views/trajectory.js')).trajectoryView(
              shown.run,
              { ...page, full: options.full },
              shown.beside,
            );
    return { json: shown, text };
  },
};
