import type { ReactNode } from 'react';
import type { Fix } from '../../src/core/taxonomy.js';
import { tell, tellError } from '../acting/messages.js';
import { snapshot } from '../api.js';
import { quoted } from '../format.js';
import { Button } from '../parts/controls.js';
import { Card } from '../parts/layout.js';
import { Prose } from '../parts/text.js';

const titles: Record<Fix['kind'], string> = {
  lesson: 'Fix: a lesson',
  prompt: 'Fix: change the prompt',
  tool: 'Fix: change a tool',
  none: 'No fix is needed',
};

/** What a model proposes to do about a cause. */
export function FixCard({ fix }: { fix: Fix }): ReactNode {
  return (
    <Card title={titles[fix.kind]}>
      <p>
        <Prose text={fix.reason} />
      </p>
      <Changes {...fix} />
    </Card>
  );
}

/** The changes that only the agent's owner can make. */
export function Changes({ prompt, tool }: Pick<Fix, 'prompt' | 'tool'>): ReactNode {
  return (
    <>
      {prompt && (
        <Remedy
          label="A change to the prompt"
          actions={<Copy label="Copy the new text" text={prompt.after} />}
        >
          <p className="prose">
            {prompt.before && <del>{prompt.before}</del>} <ins>{prompt.after}</ins>
          </p>
        </Remedy>
      )}
      {tool && (
        <Remedy label="A change to a tool" actions={<Copy label="Copy the change" text={tool} />}>
          <p>
            <Prose text={tool} />
          </p>
        </Remedy>
      )}
    </>
  );
}

export function Remedy({
  label,
  actions,
  children,
}: Record<'label' | 'actions' | 'children', ReactNode>): ReactNode {
  return (
    <div className="remedy">
      <div className="line label">{label}</div>
      {children}
      {!snapshot && <div className="line">{actions}</div>}
    </div>
  );
}

/** A browser gives the clipboard only to a page from localhost or over TLS. */
function Copy({ label, text }: { label: string; text: string }): ReactNode {
  const copy = (): void =>
    void navigator.clipboard.writeText(text).then(() => tell({ text: `Copied ${quoted(text)}.` }), tellError);
  return navigator.clipboard && <Button onClick={copy}>{label}</Button>;
}
