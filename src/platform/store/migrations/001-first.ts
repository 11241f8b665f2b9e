/** Statements that both SQLite and PostgreSQL accept. `tables.ts` explains the columns. */
export const first = `
create table traces (
  id text primary key, agent text not null, task_key text not null, lineage text not null,
  passed integer, created_at text not null, changed_at text, head text not null, body text not null
);
create index traces_by_task on traces (agent, task_key, id, passed);
create index traces_by_lineage on traces (lineage);

create table verdicts (
  trace text not null, position integer not null, kind text not null, body text not null,
  created_at text not null, primary key (trace, position)
);

create table reflections (
  agent text not null, task_key text not null, position integer not null, body text not null,
  created_at text not null, primary key (agent, task_key, position)
);

create table failure_types (agent text not null, id text not null, body text not null, primary key (agent, id));

create table taxonomy_versions (
  agent text not null, version integer not null, body text not null, created_at text not null,
  primary key (agent, version)
);

create table diagnoses (
  agent text not null, trace text not null, author text not null, body text not null, primary key (trace, author)
);

create table lessons (
  agent text not null, id text not null, version integer not null, status text not null, body text not null,
  primary key (agent, id)
);

create table lesson_versions (
  agent text not null, id text not null, version integer not null, body text not null,
  created_at text not null, primary key (agent, id, version)
);

create table lesson_vectors (
  agent text not null, embedder text not null, id text not null, version integer not null,
  serial bigint not null, vector text not null, primary key (agent, embedder, id)
);
create index lesson_vectors_by_serial on lesson_vectors (agent, embedder, serial);

create table conversations (
  agent text not null, name text not null, tip text, reply text, trace text, body text, pending_body text,
  updated_at text not null, primary key (agent, name)
);
create index conversations_by_tip on conversations (tip);
create index conversations_by_reply on conversations (reply);
create index conversations_by_trace on conversations (trace);

create table spans (
  agent text not null, trace text not null, id text not null, conversation text, is_root integer not null,
  is_built integer not null, created_at text not null, body text not null, primary key (agent, trace, id)
);
create index spans_by_state on spans (agent, is_built, created_at);
create index spans_by_conversation on spans (conversation);

create table exposures (
  trace text not null, lesson text not null, version integer not null, shown integer not null,
  probability double precision not null, primary key (trace, lesson, version)
);
create index exposures_by_lesson on exposures (lesson, probability);

create table proofs (
  agent text not null, id text not null, body text not null, created_at text not null, primary key (agent, id)
);

create table jobs (
  id text primary key, agent text not null, kind text not null, fingerprint text not null,
  status text not null, owner text, body text not null, created_at text not null
);
create index jobs_by_settings on jobs (agent, fingerprint);

create table leases (id text primary key, job text not null, role text not null, expires_at text not null);

create table handovers (
  job text not null, topic text not null, position integer not null, body text not null,
  primary key (job, topic, position)
);

create table paces (
  job text not null, model text not null, next_at double precision not null,
  held_until double precision not null, primary key (job, model)
);

create table journal (job text not null, key text not null, body text, primary key (job, key));

create table charges (
  id text primary key, job text not null, role text not null, calls integer not null,
  input_tokens bigint not null, output_tokens bigint not null, cost double precision, lease text
);
create index charges_by_job on charges (job)
`;
