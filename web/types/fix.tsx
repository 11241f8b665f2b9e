import type { ReactNode } from 'react';
import type { Fix } from '../../src/core/taxonomy.js';
import { Card } from '../parts/layout.js';
import { Prose } from '../parts/text.js';

const titles: Record<Fix['kind'], string> = {
  lesson: 'Fix: a lesson',
  prompt: 'Fix: change the prompt',
  tool: 'Fix: change a tool',
  none: 'No fix is needed',
};

/** What a model proposes to do about a cause. */
export function FixCard({ fix: { kind, reason, prompt, tool } }: { fix: Fix }): ReactNode {
  return (
    <Card title={titles[kind]}>
      <p>
        <Prose text={reason} />
      </p>
      <dl className="facts">
        {prompt && (
          <div>
            <dt>In the prompt</dt>
            <dd className="prose">
              {prompt.before && <del>{prompt.before}</del>} <ins>{prompt.after}</ins>
            </dd>
          </div>
        )}
        {tool && (
          <div>
            <dt>In the tool</dt>
            <dd className="prose">
              <Prose text={tool} />
            </dd>
          </div>
        )}
      </dl>
    </Card>
  );
}
