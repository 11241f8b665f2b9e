import type { ReactNode } from 'react';
import type { SearchNode } from '../../src/core/trial.js';
import { counted } from '../format.js';
import { Card } from '../parts/layout.js';
import { Bar } from '../parts/meters.js';
import { Clamped } from '../parts/text.js';

/** What a search tried, with the way to this attempt marked. */
export function Tree({ nodes = [], of }: { nodes?: readonly SearchNode[]; of?: string }): ReactNode {
  if (nodes.length === 0) return null;
  const children = new Map<number | undefined, number[]>();
  for (const [at, { parent }] of nodes.entries()) children.set(parent, [...(children.get(parent) ?? []), at]);

  const branch = (parent?: number): ReactNode =>
    children.has(parent) && (
      <ul>
        {children.get(parent)?.map((at) => {
          const { text, value, visits, chosen } = nodes[at] as SearchNode;
          return (
            <li key={at}>
              <div className={chosen ? 'node chosen' : 'node'}>
                <div>
                  {chosen && <span className="unseen">Chosen: </span>}
                  <Clamped text={text} lines={2} />
                </div>
                <span className="measure muted small">
                  {visits !== undefined && counted(visits, 'visit')}
                  <b>{value.toFixed(2)}</b>
                  <Bar share={value} tone={chosen ? 'accent' : 'plain'} />
                </span>
              </div>
              {branch(at)}
            </li>
          );
        })}
      </ul>
    );
  return (
    <Card
      title={of ? `Search tree of ${of}` : 'Search tree'}
      aside={`${counted(nodes.length, 'node')}, each with its value`}
    >
      <div className="tree">{branch()}</div>
    </Card>
  );
}
