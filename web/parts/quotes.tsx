import type { ReactNode } from 'react';
import type { Quote } from '../../src/core/taxonomy.js';
import { snapshot } from '../api.js';
import { hrefOf } from '../location.js';

/** A report holds no run to link to. */
export function StepLink({
  trajectory,
  step,
  children,
}: {
  trajectory: string;
  step: number;
  children: ReactNode;
}): ReactNode {
  return snapshot ? <span>{children}</span> : <a href={hrefOf(['runs', trajectory], { step })}>{children}</a>;
}

/** Words that code has found in the run. One with no step is from the prompt, the tools or the verdict. */
export function Quotes({
  trajectory,
  quotes = [],
}: {
  trajectory: string;
  quotes?: readonly Quote[];
}): ReactNode {
  return quotes.map(({ step, text }, at) => (
    <blockquote key={at} className="quote">
      <span className="prose">{text}</span>{' '}
      <span className="muted small source">
        {step === undefined ? (
          'the prompt, tools or verdict'
        ) : (
          <StepLink trajectory={trajectory} step={step}>
            step {step}
          </StepLink>
        )}
      </span>
    </blockquote>
  ));
}
