import { type ReactNode, useMemo } from 'react';
import { readable, withLineBreaks } from '../../src/browse/line-breaks.js';
import type { Json } from '../../src/core/json.js';
import { callText, type ToolCall } from '../../src/core/message.js';
import { clipped } from '../../src/core/text.js';
import { indented, JsonText } from '../parts/json.js';
import { Marked } from '../parts/marked.js';
import { Clamped } from '../parts/text.js';
import { Diff, DiffSize } from './diff.js';
import { argumentsOf, editsIn } from './edits.js';

type Called = Pick<ToolCall, 'name' | 'arguments'>;

/** A call on one line, to name it by. */
export const callGist = (call: Called, length: number): string =>
  clipped(withLineBreaks(callText(call).slice(0, 8 * length)), length);

interface Props {
  call: Called;
  /** Arguments that differ from this one's are marked. */
  against?: Called;
  /** Among the calls that were made together. */
  number?: number;
  /** What came of it, at its foot. */
  children?: ReactNode;
}

export function Call({ call, against, number, children }: Props): ReactNode {
  const { diffs, rest } = useMemo(() => editsIn(argumentsOf(call.arguments)), [call.arguments]);
  const theirs = against && new Map(argumentsOf(against.arguments));
  const differs = (name: string, value: Json): boolean =>
    theirs !== undefined && JSON.stringify(theirs.get(name)) !== JSON.stringify(value);
  return (
    <div className="call">
      <strong>
        {number && <span className="muted">{number}. </span>}
        <Marked text={call.name} />
        {diffs.length > 0 && <DiffSize diffs={diffs} />}
      </strong>
      <dl>
        {rest.map(([name, value]) => (
          <div key={name} className={differs(name, value) ? 'differs' : undefined}>
            <dt>
              <Marked text={name} />
            </dt>
            <dd>
              <Value value={value} isBare={name === ''} />
            </dd>
          </div>
        ))}
      </dl>
      {diffs.map((lines, at) => (
        <Diff key={at} lines={lines} />
      ))}
      {children}
    </div>
  );
}

/** Text of several lines is shown as it reads. Any other string keeps its quotes, to tell "7" from 7. */
function Value({ value, isBare }: { value: Json; isBare: boolean }): ReactNode {
  if (typeof value !== 'string') return <Data text={JSON.stringify(value) ?? ''} lines={6} />;
  if (isBare || readable(value).includes('\n')) return <Data text={value} lines={6} />;
  return <Clamped text={`"${value}"`} lines={6} />;
}

/** JSON is indented once it is opened in full. */
export function Data({ text, lines }: { text: string; lines: number }): ReactNode {
  const read = useMemo(() => readable(text), [text]);
  return (
    <Clamped text={read} lines={lines}>
      {(shown, isOpen) => <JsonText text={isOpen ? readable(indented(text)) : shown} />}
    </Clamped>
  );
}
