import { Option } from 'commander';
import type { Shown, ShownLesson } from '../../browse/show.js';
import { UsageError } from '../../core/errors.js';
import type { Store } from '../../core/store.js';
import type { Definition, NextStep, Result, StoreFlags } from '../command.js';
import { situationOf } from '../next/situation.js';
import { approveStep, lessonsStep } from '../next/steps.js';
import type { Page } from '../views/page.js';
import { pageOf } from '../views/page.js';
import { shortId } from '../views/runs.js';

interface Flags extends StoreFlags {
  beside?: string | true;
  full?: boolean;
}

export const show: Definition<Flags> = {
  usage: 'show [id]',
  summary: 'Show one run, failure type or lesson in full',
  examples: ['show 39/3', 'show 39/3 --beside', 'show 4be1c07a --beside 39/0', 'show skips-the-check'],
  options: () => [
    new Option(
      '--beside [id]',
      'show a second run alongside (default: the closest run of the same task with the other outcome)',
    ),
    new Option('--full', 'show long steps in full'),
  ],

  async action({ args: [given], options, store }) {
    // In `show --beside ID`, the option has taken the only id.
    const [id, beside] = given === undefined ? [options.beside, true as const] : [given, options.beside];
    if (typeof id !== 'string') {
      throw new UsageError(
        "Name what to show: an id or its first characters, a run as TASK/ATTEMPT, or a failure type's name.",
      );
    }
    const { show } = await import('../../browse/show.js');
    const shown = await show(await store(), id, beside);
    const page = pageOf(beside ? 200 : 100);
    const result =
      shown.kind === 'lesson'
        ? await lessonShown(shown.lesson, await store(), page)
        : { json: shown, text: await viewOf(shown, page, options.full) };
    return { ...result, next: async () => nextStep(shown, await store(), options) };
  },
};

async function lessonShown(lesson: ShownLesson, store: Store, page: Page): Promise<Result> {
  const [{ sinceApproval }, { lessonView }, { sinceApprovalText }] = await Promise.all([
    import('../../learn/stumbles/since-approval.js'),
    import('../views/lesson.js'),
    import('../views/learn-stumbles.js'),
  ]);
  const records = await sinceApproval(store, { lessons: [lesson] });
  return {
    json: { kind: 'lesson', lesson: { ...lesson, sinceApproval: records[0] } },
    text: lessonView(lesson, page, records.map(sinceApprovalText)),
  };
}

async function viewOf(
  shown: Exclude<Shown, { kind: 'lesson' }>,
  page: Page,
  full?: boolean,
): Promise<string> {
  if (shown.kind === 'type') {
    const { typeView } = await import('../views/taxonomy.js');
    return typeView(shown.type, page);
  }
  const { trajectoryView } = await import('../views/trajectory.js');
  return trajectoryView(shown.run, { ...page, full }, shown.beside);
}

async function nextStep(shown: Shown, store: Store, flags: StoreFlags): Promise<NextStep | undefined> {
  if (shown.kind === 'type') {
    const [example] = shown.type.examples;
    return (
      example && { purpose: 'Next, read one of its runs:', command: ['show', shortId(example.trajectory)] }
    );
  }
  if (shown.kind !== 'lesson') return undefined;
  const { id, status } = shown.lesson;
  return status === 'candidate' ? approveStep(id) : lessonsStep(await situationOf(store, flags));
}
