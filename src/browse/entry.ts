import type { CatalogueEntry, Listing } from '../core/catalogue.js';
import { unique, uniqueBy } from '../core/lists.js';
import type { StoredTrace } from '../core/store.js';
import { clipped } from '../core/text.js';
import { requestOf } from '../learn/examine/run.js';
import type { Account } from '../learn/taxonomy/accounts.js';
import { facetTerm, wordTerms } from './terms.js';

/** The keys of a tally that are about a type. They mean what they do in a census. */
export const typeKey = (measure: 'count' | 'decisive' | 'suspected', type: string): string =>
  `${measure} ${type}`;

const mostTags = 20;

export function entryOf(
  trace: StoredTrace,
  { head, outcome, faults: all }: Account,
  isDiagnosed: boolean,
): CatalogueEntry {
  const faults = all.filter(({ isEvidence }) => !isEvidence);
  const types = unique(faults.flatMap(({ type }) => type ?? []));
  const listing: Listing = {
    id: head.id,
    task: head.task,
    trial: head.source.trial,
    at: head.at,
    outcome,
    judge: head.verdict?.judge,
    model: head.model,
    tags: unique(head.tags ?? []).slice(0, mostTags),
    steps: trace.trajectory.steps.length,
    request: clipped(requestOf(trace.trajectory), 200),
    faults: uniqueBy(faults, ({ type }) => type).map(({ step, type }) => ({ step, type })),
  };
  const isFailed = outcome === 'failed';
  const state = isFailed && types.length === 0 ? [isDiagnosed ? 'unexplained' : 'undiagnosed'] : [];
  const facets = [
    facetTerm('outcome', outcome),
    facetTerm('task', head.taskKey),
    ...(listing.judge ? [facetTerm('judge', listing.judge)] : []),
    ...(listing.model ? [facetTerm('model', listing.model)] : []),
    ...listing.tags.map((tag) => facetTerm('tag', tag)),
    ...types.map((type) => facetTerm('type', type)),
    ...[...state, ...(head.source.parent === undefined ? ['top-level'] : [])].map((one) =>
      facetTerm('state', one),
    ),
  ];
  const counted = [
    outcome,
    ...state,
    ...types.map((type) => typeKey(isFailed ? 'count' : 'suspected', type)),
    ...types.slice(0, Number(isFailed)).map((type) => typeKey('decisive', type)),
  ];
  return { listing, counted, terms: [...facets, ...wordTerms(trace, faults, listing)] };
}
