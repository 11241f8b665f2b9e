import type { CatalogueEntry, Listing } from '../core/catalogue.js';
import { unique, uniqueBy } from '../core/lists.js';
import type { StoredTrace } from '../core/store.js';
import { clipped } from '../core/text.js';
import { isSubAgent, type Source } from '../core/trial.js';
import { requestOf } from '../learn/examine/run.js';
import type { Account } from '../learn/taxonomy/accounts.js';
import { facetTerm, nameTerm, sourceTerm, wordTerms } from './terms.js';

/** The keys of a tally that are about a type. They mean what they do in a census. */
export const typeKey = (measure: 'count' | 'decisive' | 'suspected' | 'subAgents', type: string): string =>
  `${measure} ${type}`;

/** Raise it when an entry comes to hold anything else. Every stored run is then listed again. */
export const edition = 4;

const mostTags = 20;

const lastPart = (path?: string): string | undefined => path?.split(/[/\\]/).findLast(Boolean);

/** What finds a run by its names, and ties sub-agents to their callers. */
function namesOf({ task, trial }: Listing, source: Source): string[] {
  const names = [
    task !== undefined && `task ${task}`,
    task !== undefined && trial !== undefined && `task ${task} attempt ${trial}`,
    source.file,
  ];
  return [
    ...names.flatMap((name) => (name ? nameTerm(name) : [])),
    ...(source.id ? [sourceTerm('source', source, source.id)] : []),
    ...(source.parent ? [sourceTerm('parent', source, source.parent)] : []),
  ];
}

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
    file: lastPart(head.source.file),
    project: lastPart(head.source.folder),
    isSubAgent: isSubAgent(head) || undefined,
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
    ...(listing.project ? [facetTerm('project', listing.project)] : []),
    ...listing.tags.map((tag) => facetTerm('tag', tag)),
    ...types.map((type) => facetTerm('type', type)),
    ...[...state, listing.isSubAgent ? 'sub-agent' : 'top-level'].map((one) => facetTerm('state', one)),
    ...namesOf(listing, head.source),
  ];
  const counted = [
    outcome,
    ...state,
    ...(outcome !== 'unknown' && listing.judge === 'model' ? ['modelJudged'] : []),
    ...types.map((type) => typeKey(isFailed ? 'count' : 'suspected', type)),
    ...types.slice(0, Number(isFailed)).map((type) => typeKey('decisive', type)),
  ];
  const ofSubAgent = ['subAgents', ...types.map((type) => typeKey('subAgents', type))];
  return {
    listing,
    counted: listing.isSubAgent ? ofSubAgent : counted,
    terms: [...facets, ...wordTerms(trace, faults, listing)],
  };
}
