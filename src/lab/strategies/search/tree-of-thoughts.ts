import { type Agent, toActor } from '../../../core/agent.js';
import { UsageError } from '../../../core/errors.js';
import { type Actor, withAdvice } from '../../../core/roles.js';
import { type Scope, within } from '../../../core/scope.js';
import type { SearchNode } from '../../../core/trial.js';
import { type ModelLike, toModel } from '../../../platform/models/to-model.js';
import { chainText, type Thinker, thinker } from './thoughts.js';

export interface TreeOptions {
  /** Does the task in the end, with the best chain of thoughts as advice. */
  actor: Agent;
  model: ModelLike;
  /** The default is `breadth-first`. */
  search?: 'breadth-first' | 'depth-first';
  /** The default is `rate`. */
  scoring?: 'rate' | 'vote';
  /** Thoughts in a chain. The default is 3. */
  depth?: number;
  /** Chains that breadth-first search keeps. Both searches expand at most `depth` times this. The default is 2. */
  breadth?: number;
  /** Proposals for each step, and ratings or votes for each score. The default is 3. */
  samples?: number;
}

interface Thought extends SearchNode {
  place?: number;
  chain: readonly string[];
}

/** The scored children of some thoughts, best first. */
type Expand = (parents: readonly Thought[]) => Promise<Thought[]>;
type Search = (expand: Expand, limits: { depth: number; breadth: number }) => Promise<Thought>;

const root: Thought = { text: '', value: 1, chain: [] };

const breadthFirst: Search = async (expand, { depth, breadth }) => {
  let kept = [root];
  for (let level = 0; level < depth; level++) {
    const children = await expand(kept);
    if (children.length === 0) break;
    kept = children.slice(0, breadth);
  }
  return kept[0] as Thought;
};

/** Follows the best child, and backs out of a thought whose children are all hopeless. Failing all, the deepest counts. */
const depthFirst: Search = async (expand, { depth, breadth }) => {
  const open = [root];
  let deepest = root;
  for (let left = depth * breadth; open.length > 0; left--) {
    const thought = open.shift() as Thought;
    if (thought.chain.length > deepest.chain.length) deepest = thought;
    if (thought.chain.length >= depth || left === 0) break;
    open.unshift(...(await expand([thought])).filter(({ value }) => value > 0));
  }
  return deepest;
};

/** Tree of Thoughts (Yao et al., 2023). The search calls no tool. */
export function treeOfThoughts(options: TreeOptions): Actor {
  const { search = 'breadth-first', scoring = 'rate', depth = 3, breadth = 2, samples = 3 } = options;
  if (![depth, breadth, samples].every((count) => Number.isInteger(count) && count > 0))
    throw new UsageError('depth, breadth and samples must be whole numbers of 1 or more.');
  if (!['breadth-first', 'depth-first'].includes(search) || !['rate', 'vote'].includes(scoring))
    throw new UsageError('search must be breadth-first or depth-first, and scoring must be rate or vote.');
  const model = toModel(options.model);
  const actor = toActor(options.actor);

  return async (task, context) => {
    const { scene, advice } = context;
    const tools = scene.tools.length > 0 && `Tools: ${scene.tools.map(({ name }) => name).join(', ')}`;
    const think = thinker(
      model,
      [scene.instructions, tools, advice, task.input].filter(Boolean).join('\n\n'),
      samples,
    );
    const thoughts: Thought[] = [];
    const expand = expanding(think, scoring, thoughts, context);
    const { chain } = await (search === 'depth-first' ? depthFirst : breadthFirst)(expand, {
      depth,
      breadth,
    });

    const plan = chain.length > 0 ? `Your best line of thought so far:\n${chainText(chain)}` : '';
    const tree = thoughts.map(({ parent, text, value, chain: own }) => ({
      parent,
      text,
      value,
      chosen: own.every((thought, at) => thought === chain[at]),
    }));
    return { ...(await actor(task, withAdvice(context, plan))), tree };
  };
}

function expanding(think: Thinker, scoring: 'rate' | 'vote', all: Thought[], scope: Scope): Expand {
  let round = 0;
  return async (parents) => {
    round++;
    const here = within(scope, `expansion:${round}`);
    const proposed = await Promise.all(
      parents.map(async ({ chain, place: parent }, at) =>
        (await think.propose(chain, within(here, `parent:${at + 1}`))).map((text) => ({
          parent,
          text,
          chain: [...chain, text],
        })),
      ),
    );
    const values = await think[scoring](
      proposed.flat().map(({ chain }) => chain),
      here,
    );
    const children = proposed
      .flat()
      .map((one, at) => ({ ...one, value: values[at] ?? 0, place: all.length + at }));
    all.push(...children);
    return children.sort((a, b) => b.value - a.value);
  };
}
