import { lats as search } from '../strategies/search/lats.js';
import { selfConsistency as voting } from '../strategies/search/self-consistency.js';
import { type TreeOptions, treeOfThoughts as tree } from '../strategies/search/tree-of-thoughts.js';
import { single } from './baselines.js';
import type { Method } from './method.js';

export const selfConsistency: Method = {
  name: 'self-consistency',
  summary: 'Sample --trials attempts, and submit the commonest answer. The baseline for revising.',
  solver: (parts) =>
    single.solver({
      ...parts,
      environment: undefined,
      actor: voting({ ...parts, samples: parts.maxTrials }),
    }),
};

const thinking = (name: string, summary: string, options: Partial<TreeOptions>): Method => ({
  name,
  summary,
  unforeseeable: true,
  solver: (parts) =>
    single.solver({
      ...parts,
      actor: tree({ ...options, actor: parts.actor, model: parts.models('reflector') }),
    }),
});

export const treesOfThoughts: readonly Method[] = [
  thinking(
    'tree-of-thoughts',
    'Search breadth-first over rated thoughts, then make one attempt with the best.',
    {},
  ),
  thinking('tree-of-thoughts-vote', 'As tree-of-thoughts, but the model votes among the thoughts.', {
    scoring: 'vote',
  }),
  thinking('tree-of-thoughts-depth', 'As tree-of-thoughts, but depth-first, with backtracking.', {
    search: 'depth-first',
  }),
];

export const lats: Method = {
  name: 'lats',
  summary: 'Tree search over actions, with a reflection on each path that fails.',
  unforeseeable: true,
  solver: (parts) => search({ ...parts, model: parts.models('reflector') }),
};
