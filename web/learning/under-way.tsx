import { type ReactNode, useEffect } from 'react';
import { refresh } from '../api.js';
import { quoted, whole } from '../format.js';
import { hrefOf, usePlace } from '../location.js';
import { isUnderWay, type Jobs, useJobs, withModel } from './jobs.js';

const standings = { waiting: 'waits for the replies to a batch', failed: 'ended early' };

function roundText({ model, status, phases }: NonNullable<Jobs['round']>): string | undefined {
  const name = `Learning ${withModel(model)}`;
  if (status === 'waiting' || status === 'failed') return `${name} ${standings[status]}.`;
  if (status !== 'running') return undefined;
  const { label, done = 0, total } = phases.at(-1) ?? {};
  return `${name} is under way.${total ? ` ${label}: ${whole(done)} of ${whole(total)}.` : ''}`;
}

/** A sign on other pages of a job that runs. The first page also says where the last round needs a person. */
export function JobsUnderWay(): ReactNode {
  const { round, proof } = useJobs().data ?? {};
  const { path } = usePlace();
  const running = [isUnderWay(round) && round?.id, proof?.id].filter(Boolean).join();
  // What a job has changed is shown as soon as it ends.
  useEffect(() => (running ? () => void refresh() : undefined), [running]);

  const isShown = round && (isUnderWay(round) || path.length === 0);
  const signs = [
    {
      href: hrefOf(['learn']),
      text: isShown && roundText(round),
      tone: isUnderWay(round) ? 'accent' : 'warn',
    },
    {
      href: hrefOf(['proofs', proof?.lesson.id]),
      text: proof && `A test of ${quoted(proof.lesson.rule)} is under way.`,
      tone: 'accent',
    },
  ];
  return signs
    .filter(({ text, href }) => text && href !== hrefOf(path))
    .map(({ text, href, tone }) => (
      <a key={href} className={`note job-sign ${tone}`} href={href}>
        <span className="clip">{text}</span>
        <span>Open</span>
      </a>
    ));
}
