import type { Tables } from '../tables.js';

export type Table = Exclude<keyof Tables, 'schema_version'>;

interface TableLayout<Row> {
  key: readonly (keyof Row & string)[];
  /** The column that says whose a row is: an agent's name, or the id of a trace or a job. */
  owner: keyof Row & ('agent' | 'trace' | 'job');
  /** Worked out from other tables, so a copy leaves it out and it is worked out again. */
  derived?: true;
}

/** Copying and pruning go by this, so a new table does not compile until they know it. */
const catalogue: { [Name in Table]: TableLayout<Tables[Name]> } = {
  traces: { key: ['id'], owner: 'agent' },
  trace_names: { key: ['agent', 'name'], owner: 'trace' },
  erasures: { key: ['agent', 'mark'], owner: 'agent' },
  verdicts: { key: ['trace', 'position'], owner: 'trace' },
  diagnoses: { key: ['trace', 'author'], owner: 'trace' },
  exposures: { key: ['trace', 'lesson', 'version'], owner: 'trace' },
  reflections: { key: ['agent', 'task_key', 'position'], owner: 'agent' },
  failure_types: { key: ['agent', 'id'], owner: 'agent' },
  taxonomy_versions: { key: ['agent', 'version'], owner: 'agent' },
  lessons: { key: ['agent', 'id'], owner: 'agent' },
  lesson_versions: { key: ['agent', 'id', 'version'], owner: 'agent' },
  lesson_vectors: { key: ['agent', 'embedder', 'id'], owner: 'agent' },
  conversations: { key: ['agent', 'name'], owner: 'agent' },
  spans: { key: ['agent', 'trace', 'id'], owner: 'agent' },
  proofs: { key: ['agent', 'id'], owner: 'agent' },
  jobs: { key: ['id'], owner: 'agent' },
  leases: { key: ['id'], owner: 'job' },
  handovers: { key: ['job', 'topic', 'position'], owner: 'job' },
  paces: { key: ['job', 'model'], owner: 'job' },
  journal: { key: ['job', 'key'], owner: 'job' },
  charges: { key: ['id'], owner: 'job' },
  experiment_records: { key: ['job', 'key'], owner: 'job' },
  changes: { key: ['agent', 'trace'], owner: 'agent', derived: true },
  listings: { key: ['trace'], owner: 'trace', derived: true },
  tallies: { key: ['agent', 'grain', 'period'], owner: 'agent', derived: true },
  catalogue_shapes: { key: ['agent'], owner: 'agent', derived: true },
};

export const allTables = Object.keys(catalogue) as Table[];

export const copiedTables = allTables.filter((table) => !catalogue[table].derived);

export const keyOf = (table: Table): readonly string[] => catalogue[table].key;

export const ownedBy = (owner: 'agent' | 'trace' | 'job'): Table[] =>
  allTables.filter((table) => catalogue[table].owner === owner);
