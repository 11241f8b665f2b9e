import { type ReactNode, useState } from 'react';
import { Button } from '../parts/controls.js';

/** Once a job has run, the form that starts another waits to be asked for, since its estimate reads every run. */
export function Again({
  label,
  isFirst,
  children,
}: {
  label: string;
  isFirst: boolean;
  children: ReactNode;
}): ReactNode {
  const [isAsked, setAsked] = useState(false);
  if (isFirst || isAsked) return children;
  return (
    <div className="line">
      <Button onClick={() => setAsked(true)}>{label}</Button>
    </div>
  );
}
