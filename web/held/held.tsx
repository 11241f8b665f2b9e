import { type ReactNode, useEffect, useState } from 'react';
import type { Api } from '../../src/server/api.js';
import { counted } from '../format.js';
import { Clamped, Prose } from '../parts/text.js';
import { Call } from '../runs/call.js';

export type Held = Api['get /approvals']['answer']['approvals'][number];

/** As minutes and seconds, anew each second. Undefined once the time has passed. */
export function useTimeLeft(until: string): string | undefined {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.ceil((Date.parse(until) - now) / 1000);
  return seconds > 0 ? `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, '0')}` : undefined;
}

export function Deadline({ held: { until } }: { held: Held }): ReactNode {
  const left = useTimeLeft(until);
  return (
    <time className="badge warn deadline" dateTime={until} title={new Date(until).toLocaleTimeString()}>
      {left ? `Declined in ${left} unless you answer` : 'The time to answer has run out'}
    </time>
  );
}

/** What a person needs in order to answer: what the user wanted, the call, and why it is held. */
export function HeldFacts({ held: { messages, call, lessons } }: { held: Held }): ReactNode {
  const [first, ...later] = messages;
  const last = later.pop();
  return (
    <>
      {first && <Said label="The user asked" text={first} />}
      {later.length > 0 && (
        <details className="held-between">
          <summary className="muted small">{counted(later.length, 'later message')}</summary>
          {later.map((text, at) => (
            <Said key={at} text={text} />
          ))}
        </details>
      )}
      {last && <Said label="The user last said" text={last} />}
      <Call call={call} />
      {lessons.map((text) => (
        <p key={text} className="muted">
          Lesson: <Prose text={text} />
        </p>
      ))}
    </>
  );
}

function Said({ label, text }: { label?: string; text: string }): ReactNode {
  return (
    <blockquote className="held-said">
      {label && <span className="muted small">{label}</span>}
      <Clamped text={text} lines={4} />
    </blockquote>
  );
}
