/** Statements that both SQLite and PostgreSQL accept. */
export const browseSchema = `
create table changes (agent text not null, trace text not null, mark text not null, primary key (agent, trace));

create table listings (
  trace text primary key, agent text not null, place text not null, serial integer not null, body text not null
);
create index listings_by_serial on listings (serial);
create unique index listings_by_time on listings (agent, place);

create table tallies (
  agent text not null, grain text not null, period text not null, body text not null,
  primary key (agent, grain, period)
);

create table catalogue_shapes (agent text primary key, body text not null);

create table experiment_records (
  agent text not null, job text not null, key text not null, created_at text not null, body text not null,
  primary key (job, key)
);
create index experiment_records_by_key on experiment_records (agent, key)
`;

export interface BrowseTables {
  /** Trajectories whose listings are out of date. */
  changes: { agent: string; trace: string; mark: string };
  listings: {
    /** See `places.ts`. */
    place: string;
    agent: string;
    trace: string;
    serial: number;
    /** The listing, and the keys that it is counted under. */
    body: string;
  };
  /** Under the grains `model`, `tag` and `project`, a period is the fingerprint of a name, and that name is the one key. */
  tallies: { agent: string; grain: string; period: string; body: string };
  catalogue_shapes: { agent: string; body: string };
  experiment_records: { agent: string; job: string; key: string; body: string; created_at: string };
}
