import { Option } from 'commander';
import { UsageError } from '../../core/errors.js';
import { type Lesson, type LessonStatus, lessonText } from '../../core/lesson.js';
import type { SinceApproval } from '../../learn/stumbles/since-approval.js';
import type { Added, Wording } from '../../lessons/editing/own-lessons.js';
import type { Definition, Group, Invocation, Result, StoreFlags } from '../command.js';
import { remarkingIfEmpty } from '../empty-store.js';
import { situationOf } from '../next/situation.js';
import { lessonsStep, listStep } from '../next/steps.js';
import { wholeNumber } from '../options.js';
import { paragraphs, terminalWidth } from '../views/page.js';
import { counted, listed } from '../views/text.js';
import { backtest } from './lessons-backtest.js';
import { type CheckFlags, checkFrom, checkOptions } from './lessons-check.js';
import { exportLessons, share } from './lessons-export.js';
import { effects, rewrite } from './lessons-proof.js';

interface Flags extends Wording, CheckFlags {
  all?: boolean;
}

const withText = (lesson: Lesson) => ({ ...lesson, text: lessonText(lesson) });

async function listing(
  lessons: readonly (Lesson & { sinceApproval?: SinceApproval })[],
  empty = '',
): Promise<Result> {
  const [{ lessonEntry }, { sinceApprovalText }] = await Promise.all([
    import('../views/lesson.js'),
    import('../views/learn-stumbles.js'),
  ]);
  const text = paragraphs(
    lessons.map((lesson) => [
      ...lessonEntry(lesson),
      ...(lesson.sinceApproval ? [`  ${sinceApprovalText(lesson.sinceApproval)}`] : []),
    ]),
    process.stdout.isTTY ? terminalWidth() : Infinity,
  );
  return { json: { lessons: lessons.map(withText) }, text: text || empty };
}

/** Counting a lesson's mistakes reads every run, which a plain list of a large store should not wait for. */
const mostRunsCounted = 500;

const list: Definition<StoreFlags & { mistakes?: boolean }> = {
  usage: 'list',
  summary: 'List all lessons, with their status',
  examples: ['lessons list'],
  options: () => [
    new Option(
      '--mistakes',
      `count each approved lesson's mistake before and after approval (automatic up to ${mostRunsCounted} runs)`,
    ),
  ],
  async action({ options, store: open }) {
    const [{ withProofs }, { sinceApproval }, store] = await Promise.all([
      import('../../prove/proofs.js'),
      import('../../learn/stumbles/since-approval.js'),
      open(),
    ]);
    const { passed, failed, unknown } = await store.traces.count();
    const runs = passed + failed + unknown;
    const records =
      runs > 0 && (options.mistakes || runs <= mostRunsCounted) ? await sinceApproval(store) : [];
    const lessons = (await withProofs(store, await store.lessons.list())).map((lesson) => ({
      ...lesson,
      sinceApproval: records.find(({ id }) => id === lesson.id),
    }));
    return {
      ...(await listing(lessons, 'There are no lessons yet.')),
      next: async () => listStep(await situationOf(store, options), lessons.length),
    };
  },
};

const search: Definition<Flags> = {
  usage: 'search <text...>',
  summary: 'Find lessons by keyword',
  examples: ['lessons search refund'],
  action: async ({ args: [words], store }) =>
    listing(
      await (await store()).lessons.search([words].flat().join(' '), 20),
      'No lesson matches those words.',
    ),
};

const commaList = (text: string): string[] => text.split(',');

const partOptions = (): Option[] => [
  new Option('--when <situation>', 'the situation in which the lesson applies; it completes "When …"'),
  new Option('--example <text>', 'a worked example to show with the lesson'),
  new Option('--type <type>', 'the failure type that the lesson should prevent'),
  new Option(
    '--cues <list>',
    'give the lesson when a request has one of these comma-separated words or phrases',
  ).argParser(commaList),
  new Option('--tools <list>', 'the comma-separated tools that the lesson is about').argParser(commaList),
  new Option('--always', 'give the lesson with every request'),
  ...checkOptions(),
];

function additions(results: readonly Added[]): { added: number; lessons: Lesson[] } {
  return {
    added: results.filter(({ added }) => added).length,
    lessons: results.map(({ lesson }) => withText(lesson)),
  };
}

const add: Definition<Flags> = {
  usage: 'add <text...>',
  summary: 'Add a lesson of your own, which is active at once',
  examples: [
    'lessons add "Check the fare class first." --when "asked for a refund"',
    'lessons add "Answer in the language of the user." --always',
    'lessons add "Ask a manager first." --check-tool refund --stop-when "args.amount > 200"',
  ],
  options: partOptions,
  async action({ args: [words], options, store }) {
    const { addLesson } = await import('../../lessons/editing/own-lessons.js');
    const wording = { ...options, rule: [words].flat().join(' '), check: checkFrom(options) };
    const result = await addLesson(await store(), wording);
    const { text } = await listing([result.lesson]);
    return {
      json: additions([result]),
      text: result.added ? text : `This lesson already exists.\n${text}`,
    };
  },
};

const importFile: Definition<Flags> = {
  usage: 'import <file>',
  summary: 'Add lessons from a JSON Lines, JSON, CSV or list file; they are active unless it gives a status',
  examples: ['lessons import lessons.jsonl'],
  async action({ args: [file], scope, store }) {
    const { importLessons } = await import('../../lessons/editing/own-lessons.js');
    const results = await importLessons(await store(), `${file}`, scope);
    const json = additions(results);
    const known = json.lessons.length - json.added;
    const held = results.flatMap(({ added, lesson }) =>
      added && lesson.status === 'quarantined' ? lesson.id : [],
    );
    const sentences = [
      `Added ${counted(json.added, 'lesson')}.`,
      known > 0 && `${known} already existed.`,
      held.length > 0 && `Quarantined: ${listed(held)}. \`unrepeat lessons list\` says why.`,
    ];
    return { json, text: sentences.filter(Boolean).join(' ') };
  },
};

const edit: Definition<Flags> = {
  usage: 'edit <id> [text...]',
  summary: "Replace a lesson's whole text, or one part of it, as a new version",
  examples: [
    'lessons edit 3f9a1c2e "Check the fare class before any refund."',
    'lessons edit 3f9a --example ""',
  ],
  options: () => [
    new Option('--rule <text>', 'replace only the part that says what to do'),
    ...partOptions(),
    new Option('--no-always', 'give the lesson only with relevant requests'),
  ],
  async action({ args: [id, words = []], options, store: open }) {
    const whole = words.length > 0 ? { rule: [words].flat().join(' '), when: '', example: '' } : undefined;
    if (whole && options.rule !== undefined) throw new UsageError('Give the whole text or --rule, not both.');
    const { rule, when, example, type, cues, tools, always } = { ...whole, ...options };
    const change = { rule, when, example, type, cues, tools, always };
    if (
      [...Object.values(change), options.stopWhen, options.checkTool].every((value) => value === undefined)
    ) {
      throw new UsageError(
        'Give the new text, or one of --rule, --when, --example, --type, --cues, --tools, --always, --stop-when and --check-tool.',
      );
    }
    const [{ reworded }, { findLesson }, store] = await Promise.all([
      import('../../lessons/editing/own-lessons.js'),
      import('../../lessons/find.js'),
      open(),
    ]);
    const lesson = await findLesson(store, `${id}`);
    return listing([await reworded(store, lesson, { ...change, check: checkFrom(options, lesson.check) })]);
  },
};

async function setting(
  { args: [given = []], options: { all }, store: open }: Invocation<Flags>,
  status: LessonStatus,
): Promise<Result> {
  if (Boolean(all) === given.length > 0) throw new UsageError('Give either the ids of lessons or --all.');
  const [{ setStatus }, { findLesson }] = await Promise.all([
    import('../../lessons/editing/set-status.js'),
    import('../../lessons/find.js'),
  ]);
  const store = await open();
  const chosen = all
    ? await store.lessons.list(['candidate'])
    : await Promise.all([given].flat().map((id) => findLesson(store, id)));
  return listing(
    await setStatus(
      store,
      chosen.map(({ id }) => id),
      status,
    ),
    'There are no candidates to approve.',
  );
}

const approve: Definition<Flags> = {
  usage: 'approve [ids...]',
  summary: 'Approve lessons, so that agents get them; a quarantined one must be named by its id',
  examples: ['lessons approve 3f9a1c2e', 'lessons approve --all'],
  options: () => [new Option('--all', 'approve every candidate')],
  action: (invocation) => setting(invocation, 'active'),
};

const retire: Definition<Flags> = {
  usage: 'retire <ids...>',
  summary: 'Stop giving these lessons to agents',
  examples: ['lessons retire 3f9a1c2e'],
  action: (invocation) => setting(invocation, 'retired'),
};

const rollback: Definition<{ to?: number }> = {
  usage: 'rollback <id>',
  summary: 'Restore an earlier version of a lesson, as a new version',
  examples: ['lessons rollback 3f9a1c2e', 'lessons rollback 3f9a --to 1'],
  options: () => [
    new Option('--to <version>', 'the version to restore (default: the one before the latest)').argParser(
      wholeNumber(1),
    ),
  ],
  async action({ args: [id], options: { to }, store: open }) {
    const [{ rollBack }, { findLesson }, store] = await Promise.all([
      import('../../lessons/editing/roll-back.js'),
      import('../../lessons/find.js'),
      open(),
    ]);
    return listing([await rollBack(store, await findLesson(store, `${id}`), to)]);
  },
};

const pinning = (verb: 'pin' | 'unpin', summary: string): Definition<Flags> => ({
  usage: `${verb} <ids...>`,
  summary,
  examples: [`lessons ${verb} 3f9a1c2e`],
  async action({ args: [given = []], store: open }) {
    const [{ setPinned }, { findLesson }, store] = await Promise.all([
      import('../../lessons/editing/set-pinned.js'),
      import('../../lessons/find.js'),
      open(),
    ]);
    const chosen = await Promise.all([given].flat().map((id) => findLesson(store, id)));
    return listing(await setPinned(store, chosen, verb === 'pin'));
  },
});

/** For a command after which more lessons are approved. */
const thenNextStep = (definition: Definition<Flags>): Definition<Flags & StoreFlags> => ({
  ...definition,
  action: async (invocation) => ({
    ...(await definition.action(invocation)),
    next: async () => lessonsStep(await situationOf(await invocation.store(), invocation.options)),
  }),
});

export const lessons: Group = {
  usage: 'lessons',
  summary: 'Review, approve, edit, back-test and export lessons',
  commands: [
    list,
    thenNextStep(approve),
    retire,
    thenNextStep(add),
    edit,
    exportLessons,
    thenNextStep(importFile),
    share,
    search,
    backtest,
    effects,
    rewrite,
    rollback,
    pinning('pin', 'Exempt lessons from holdouts, and from being retired by a test'),
    pinning('unpin', 'Let lessons be withheld and retired by tests again'),
  ].map((command: Definition) => remarkingIfEmpty(command)),
};
