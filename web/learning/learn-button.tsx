import type { ReactNode } from 'react';
import { snapshot } from '../api.js';
import { hrefOf } from '../location.js';

/** It only leads to the page that shows the cost. */
export function LearnButton({ look }: { look?: 'primary' }): ReactNode {
  return (
    !snapshot && (
      <a className={`button ${look ?? 'plain'}`} href={hrefOf(['learn'])}>
        Learn from the runs
      </a>
    )
  );
}
