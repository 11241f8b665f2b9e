import type { Reply } from '../../../core/model.js';
import type { Attempt } from '../../../core/roles.js';
import type { SearchNode } from '../../../core/trial.js';

/** One reply of the agent, with all that may follow it. The root has none. */
export interface Node {
  parent?: Node;
  reply?: Reply;
  text: string;
  children: Node[];
  /** Its value before any attempt through it was judged. */
  prior: number;
  visits: number;
  rewards: number;
  /** Set where the attempt ends here. */
  attempt?: Attempt;
}

export const newNode = (given: Partial<Node> = {}): Node => ({
  text: '',
  children: [],
  prior: 0,
  visits: 0,
  rewards: 0,
  ...given,
});

const pathTo = (node: Node): Node[] => (node.parent ? [...pathTo(node.parent), node] : [node]);
export const repliesTo = (node: Node): Reply[] => pathTo(node).flatMap(({ reply }) => reply ?? []);

/** The prior counts as one visit. */
const meanOf = ({ prior, rewards, visits }: Node): number => (prior + rewards) / (1 + visits);

/** Something below it has yet to be tried. */
export function isOpen(node: Node): boolean {
  return node.attempt ? node.visits === 0 : node.children.length === 0 || node.children.some(isOpen);
}

/** Descends by UCT to something untried. Where all has been tried, it gives the root, to be sampled again. */
export function selected(node: Node): Node {
  const bound = (child: Node): number =>
    meanOf(child) + Math.sqrt(Math.log(1 + node.visits) / (1 + child.visits));
  const [best] = node.children.filter(isOpen).sort((a, b) => bound(b) - bound(a));
  return best ? selected(best) : node;
}

export function backUp(leaf: Node, reward: number): void {
  for (const node of pathTo(leaf))
    Object.assign(node, { visits: node.visits + 1, rewards: node.rewards + reward });
}

export function treeOf(root: Node, leaf: Node): SearchNode[] {
  const below = ({ children }: Node): Node[] => children.flatMap((child) => [child, ...below(child)]);
  const nodes = below(root);
  const chosen = pathTo(leaf);
  return nodes.map((node) => ({
    parent: node.parent === root ? undefined : nodes.indexOf(node.parent as Node),
    text: node.text,
    value: meanOf(node),
    visits: node.visits,
    chosen: chosen.includes(node),
  }));
}
