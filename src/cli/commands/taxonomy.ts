import { Option } from 'commander';
import { UsageError } from '../../core/errors.js';
import type { FailureType } from '../../core/taxonomy.js';
import type { Edit } from '../../learn/taxonomy/edits.js';
import type { Definition, Group, Invocation, Result } from '../command.js';
import { remarkingIfEmpty } from '../empty-store.js';
import { repeated, wholeNumber } from '../options.js';
import { slicingOf, type TrendFlags, trendOptions } from '../trend-input.js';
import { pageOf } from '../views/page.js';

interface Flags extends TrendFlags, Pick<FailureType, 'blame'> {
  name?: string;
  definition?: string;
  matching?: string[];
  at?: number;
}

type Edits = typeof import('../../learn/taxonomy/edits.js');

const load = () => Promise.all([import('../../learn/taxonomy/list.js'), import('../views/taxonomy.js')]);
const definition = (): Option =>
  new Option('--definition <text>', 'what the type means, for people and for the model');
const words = ({ args }: Invocation<Flags>): string[] => args.flat().filter((word) => word !== undefined);

/** Makes the edit, and tells what it changed and how many runs those types now have. */
async function edited(
  invocation: Invocation<Flags>,
  editOf: (edits: Edits) => Edit | Promise<Edit>,
): Promise<Result> {
  const [app, { historyView }] = await load();
  const edit = await editOf(await import('../../learn/taxonomy/edits.js'));
  const store = await invocation.store();
  const change = await app.editTaxonomy(store, edit);
  const { version, types: all } = await app.listTaxonomy(store);
  const touched = change?.types.flatMap(({ id, split, mergedInto }) => [id, split?.from, mergedInto]) ?? [];
  const types = all.filter(({ id }) => touched.includes(id));
  const moved = change?.action === 'merge' || change?.action === 'split';
  const sizes = moved
    ? types.map(({ id, count, suspected }) => `  ${id}: now in ${count + suspected} of the runs`)
    : [];
  const text = change ? [historyView([change], pageOf()), ...sizes].join('\n') : 'Nothing changed.';
  return { json: { version, changed: change !== undefined, types }, text };
}

const list: Definition<Flags> = {
  usage: 'list',
  summary: 'List the failure types with their runs, and those that are new, rising or gone',
  examples: ['taxonomy list', 'taxonomy list --since 7d', 'taxonomy list --by model'],
  options: trendOptions,
  async action({ options, store }) {
    const [app, { taxonomyView }] = await load();
    const found = await app.listTaxonomy(await store(), slicingOf(options));
    const [first] = found.types;
    return {
      json: found,
      text: taxonomyView(found, pageOf()),
      next: () =>
        first && { purpose: "Next, see a type's examples and lessons:", command: ['show', first.id] },
    };
  },
};

const timeline: Definition<Flags> = {
  usage: 'timeline [type]',
  summary: "Show each type's rate over time, when its lessons went live, and whether it is back",
  examples: ['taxonomy timeline', 'taxonomy timeline unwanted-write-3f9a1c'],
  async action({ args: [given], store: open }) {
    const [app, { find }, { timelineView }, store] = await Promise.all([
      import('../../prove/live/timeline.js'),
      import('../../lessons/find.js'),
      import('../views/timeline.js'),
      open(),
    ]);
    const only = given === undefined ? undefined : (await find(store, `${given}`, ['type'])).id;
    const { types, ...rest } = await app.timeline(store);
    const json = { ...rest, types: types.filter(({ id }) => only === undefined || id === only) };
    return { json, text: timelineView(json, pageOf()) };
  },
};

const add: Definition<Flags> = {
  usage: 'add <name>',
  summary: 'Add a failure type of your own',
  examples: ['taxonomy add "Wrong tone" --definition "The reply is curt or blames the customer."'],
  options: () => [
    definition(),
    new Option('--blame <whom>', 'who is at fault, if it is not the agent').choices([
      'environment',
      'user',
      'reference',
    ]),
  ],
  action(invocation) {
    const { definition = '', blame } = invocation.options;
    return edited(invocation, ({ add }) => add({ name: words(invocation).join(' '), definition, blame }));
  },
};

const rename: Definition<Flags> = {
  usage: 'rename <type> [name]',
  summary: 'Give a type another name or definition; its id stays',
  examples: ['taxonomy rename unwanted-write-3f9a1c "Cancels outside the policy"'],
  options: () => [definition()],
  action(invocation) {
    const [type = '', name] = words(invocation);
    const { definition } = invocation.options;
    if ((name ?? definition) === undefined) throw new UsageError('Give a new name, or --definition.');
    return edited(invocation, ({ rename }) => rename(type, { name, definition }));
  },
};

const merge: Definition<Flags> = {
  usage: 'merge <types...>',
  summary: 'Merge several types into the first one named',
  examples: ['taxonomy merge skips-the-check unwanted-write-3f9a1c --name "Breaks the policy"'],
  options: () => [new Option('--name <name>', 'a new name for the merged type'), definition()],
  action(invocation) {
    const { name, definition } = invocation.options;
    return edited(invocation, ({ merge }) => merge(words(invocation), { name, definition }));
  },
};

const split: Definition<Flags> = {
  usage: 'split <type> <name>',
  summary: 'Move the runs that match a phrase to a new type, including future runs',
  examples: ['taxonomy split unwanted-write-3f9a1c "Cancels on insurance" --matching insurance'],
  options: () => [
    new Option(
      '--matching <phrase>',
      "move the runs that have this phrase in the fault's reason, the faulty step or the user's messages; may be repeated",
    )
      .argParser(repeated)
      .makeOptionMandatory(),
    definition(),
  ],
  action(invocation) {
    const [type = '', name = ''] = words(invocation);
    const { matching: phrases = [], definition } = invocation.options;
    return edited(invocation, ({ split }) => split(type, { name, definition, phrases }));
  },
};

const pinning = (verb: 'pin' | 'unpin', summary: string): Definition<Flags> => ({
  usage: `${verb} <types...>`,
  summary,
  examples: [`taxonomy ${verb} skips-the-check`],
  action: (invocation) => edited(invocation, ({ pin }) => pin(words(invocation), verb === 'pin')),
});

const refresh: Definition<Flags> = {
  usage: 'refresh',
  summary: 'Merge the types that a model or an earlier release added into their near-duplicates',
  examples: ['taxonomy refresh'],
  action: (invocation) => edited(invocation, ({ refresh }) => refresh),
};

const importFile: Definition<Flags> = {
  usage: 'import <file>',
  summary: 'Import types from JSON, JSON Lines, CSV, or a plain or Markdown list',
  examples: ['taxonomy import failure-types.md'],
  async action(invocation) {
    const { importing, readTypes } = await import('../../learn/taxonomy/own-file.js');
    return edited(invocation, async () => importing(await readTypes(words(invocation).join())));
  },
};

const exportFile: Definition<Flags> = {
  usage: 'export',
  summary: 'Print the failure types as JSON, which `taxonomy import` can read back',
  examples: ['taxonomy export > taxonomy.json', 'taxonomy export --at 3'],
  options: () => [new Option('--at <version>', 'export this earlier version').argParser(wholeNumber(1))],
  async action({ options, store }) {
    const [app] = await load();
    const json = await app.exportTaxonomy(await store(), options.at);
    return { json, text: JSON.stringify(json, null, 2) };
  },
};

const history: Definition<Flags> = {
  usage: 'history',
  summary: 'List the versions, and what each changed',
  examples: ['taxonomy history'],
  async action({ store }) {
    const [app, { historyView }] = await load();
    const versions = await app.taxonomyHistory(await store());
    return {
      json: { versions },
      text: historyView(versions, pageOf()) || 'The taxonomy has no version yet.',
    };
  },
};

export const taxonomy: Group = {
  usage: 'taxonomy',
  summary: 'List and edit the failure types, and see their trends',
  commands: [
    remarkingIfEmpty(list),
    remarkingIfEmpty(timeline),
    add,
    rename,
    merge,
    split,
    pinning('pin', 'Protect types from automatic changes, and show them in every report'),
    pinning('unpin', 'Let types be changed automatically again'),
    refresh,
    importFile,
    exportFile,
    history,
  ],
};
