import type { LessonStatus } from './lesson.js';
import type { FailureType, Fault } from './taxonomy.js';
import type { Judge } from './trial.js';

/** What a list shows of a trajectory. */
export interface Listing {
  id: string;
  task?: string;
  trial?: number;
  /** As in its head. */
  at: string;
  outcome: 'passed' | 'failed' | 'unknown';
  judge?: Judge;
  model?: string;
  tags: readonly string[];
  /** The last part of its file's path, and of a coding agent's working folder. */
  file?: string;
  project?: string;
  isSubAgent?: true;
  steps: number;
  /** The start of what was asked. */
  request: string;
  /** The first of each current type, the decisive one first. */
  faults: readonly Pick<Fault, 'step' | 'type'>[];
}

/** Numbers of runs, by what they have in common. What no run has is left out. */
export type Tally = Readonly<Record<string, number>>;

/** Periods are in UTC, and each is named by the start that its times share, such as `2026-03` for a month. */
export const grains = { minute: 16, hour: 13, day: 10, month: 7, all: 0 } as const;
export type Grain = keyof typeof grains;

/** In ISO 8601. */
export const startOf = (period: string): string => period + '0000-01-01T00:00:00.000Z'.slice(period.length);

/** A trajectory whose listing is out of date. Each further change gives it another `mark`. */
export interface Change {
  trajectory: string;
  mark: string;
}

export interface CatalogueEntry {
  listing: Listing;
  /** What finds it: words of lower-case letters, digits and underscores. */
  terms: readonly string[];
  /** The keys under which each of its periods' tallies counts it. */
  counted: readonly string[];
}

/** A term, or several of which any one will do. */
export type Wanted = string | readonly string[];

/**
 * Lists, searches and counts trajectories in a time that does not grow with their number. It is all derived:
 * a write to a trajectory only notes a change, and whoever browses brings the catalogue up to date.
 */
export interface CatalogueStore {
  changes(limit: number): Promise<Change[]>;
  backlog(): Promise<number>;
  /** What the listings were made by: their edition, and the merged and split types that they were resolved through. */
  shape(): Promise<FailureType[]>;
  /** Also notes a change of every run that has any of the terms. */
  reshape(shape: readonly FailureType[], terms: readonly string[]): Promise<void>;
  /** A change with no entry is a removal. What has changed again, or has another shape, is left for later. Gives how many it took. */
  apply(
    changes: readonly (Change & { entry?: CatalogueEntry })[],
    shape: readonly FailureType[],
  ): Promise<number>;
  /** Those with all the terms, newest first. `next` is the `before` of the page that follows. */
  find(
    terms: readonly Wanted[],
    page: { limit: number; before?: string },
  ): Promise<{ runs: Listing[]; next?: string }>;
  /** How many have all the terms, from the second that holds `since`. It stops counting at `limit`. */
  count(terms: readonly Wanted[], bounds: { limit: number; since?: string }): Promise<number>;
  /** The times of the oldest and the newest run. */
  span(): Promise<{ from: string; to: string } | undefined>;
  /** The periods that have runs, oldest first, from the one that holds `since`. */
  tallies(grain: Grain, since?: string): Promise<{ period: string; tally: Tally }[]>;
  /** Up to `limit` of those that some run has. */
  names(of: 'model' | 'tag' | 'project', limit: number): Promise<string[]>;
  /** `versions` rises with every edit. */
  lessonCounts(): Promise<{ status: LessonStatus; count: number; versions: number }[]>;
}
