import type { ReactNode } from 'react';
import type { Asked } from '../asked.js';
import { Button } from './controls.js';
import { Prose } from './text.js';

/** Says that an answer failed to come, or that the runs have changed under it. `noun` is such as "estimate". */
export function AskedNote({ asked, noun }: { asked: Asked<unknown>; noun: string }): ReactNode {
  const { error, isBehind, again } = asked;
  if (error === undefined && !isBehind) return null;
  return (
    <div className={`note line spread ${error ? 'bad' : 'warn'}`} role={error ? 'alert' : 'status'}>
      <Prose text={error ? `There is no ${noun}. ${error}` : `The runs have changed since this ${noun}.`} />
      <Button onClick={again}>{error ? 'Try again' : 'Update it'}</Button>
    </div>
  );
}
