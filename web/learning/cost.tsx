import type { ReactNode } from 'react';
import type { Caps } from '../../src/core/job.js';
import type { Estimate } from '../../src/learn/estimate.js';
import type { Asked } from '../asked.js';
import { compact, dollars, whole } from '../format.js';
import { AskedNote } from '../parts/asked-note.js';
import { KeyFigures } from '../parts/layout.js';
import { Prose } from '../parts/text.js';
import { capText } from './jobs.js';

type Priced = Pick<Estimate, 'calls' | 'inputTokens' | 'outputTokens' | 'cost'>;

interface Props<Answer> {
  asked: Asked<Answer>;
  caps: Caps;
  /** What the model would do. */
  work(estimate: Answer): string;
}

/** An estimate is shown only for the model that is chosen now. */
export function Cost<Answer extends Priced>({ asked, caps, work }: Props<Answer>): ReactNode {
  const estimate = asked.isCurrent ? asked.answer : undefined;
  return (
    <>
      {!asked.error && (
        <section className="cost" aria-label="Estimate" aria-busy={!estimate}>
          {estimate ? (
            <>
              {estimate.calls > 0 && <Figures {...estimate} />}
              <Prose text={work(estimate)} />
              {estimate.calls > 0 && <Cap estimate={estimate} caps={caps} />}
            </>
          ) : (
            <p className="muted working">Estimating the cost. This calls no model.</p>
          )}
        </section>
      )}
      <AskedNote asked={asked} noun="estimate" />
    </>
  );
}

function Figures({ cost, calls, inputTokens, outputTokens }: Priced): ReactNode {
  const figures = {
    'Estimated cost': cost === null ? 'No price' : dollars(cost),
    Calls: whole(calls),
    Tokens: compact(inputTokens + outputTokens),
  };
  return <KeyFigures figures={figures} />;
}

function Cap({
  estimate: { cost, inputTokens, outputTokens },
  caps,
}: {
  estimate: Priced;
  caps: Caps;
}): ReactNode {
  const { maxCost = Infinity, maxTokens = Infinity } = caps;
  const isOver = (cost ?? 0) > maxCost || inputTokens + outputTokens > maxTokens;
  const sentences = [
    isOver && `That is over this server's cap of ${capText(caps)}, so it may stop part of the way.`,
    !isOver && capText(caps) && `This server stops it before it passes ${capText(caps)}.`,
    cost === null && 'Give the server `--price` to see dollars.',
  ];
  return (
    <p className={isOver ? 'note warn' : 'muted'}>
      <Prose text={sentences.filter(Boolean).join(' ')} />
    </p>
  );
}
