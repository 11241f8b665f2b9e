import { memo, type ReactNode } from 'react';
import { readable, withLineBreaks } from '../../src/browse/line-breaks.js';
import type { ReadRun, RunView } from '../../src/browse/trajectories.js';
import type { Intervention } from '../../src/core/intervention.js';
import type { ToolCall } from '../../src/core/message.js';
import type { Step } from '../../src/core/trial.js';
import { credit } from '../format.js';
import { Badge } from '../parts/badge.js';
import { Clamped, Prose } from '../parts/text.js';
import { Call, callGist, Data } from './call.js';
import { SubAgentLink } from './relatives.js';

/** The lines that a step's text gets before it is cut short. */
const room = { system: 2, tool: 3, user: 14, assistant: 14, faulty: 60 };

interface Props {
  run: ReadRun & Partial<Pick<RunView, 'subAgents'>>;
  /** Its place among the steps. Steps that were cut from one message share an index. */
  at: number;
  /** The step that it stands beside. */
  against?: Step;
}

export const StepBody = memo(function StepBody({ run, at, against }: Props): ReactNode {
  const { steps, interventions = [] } = run.trajectory;
  const step = steps[at] as Step;
  const { index, role, text, reasoning, calls = [], images = [] } = step;
  const faults = run.faults.filter((fault) => fault.step === index);
  const isFirst = steps[at - 1]?.index !== index;
  const isLast = steps[at + 1]?.index !== index;
  const lines = faults.length > 0 ? room.faulty : room[role];
  return (
    <div className={`step-body ${role}`}>
      {isFirst &&
        interventions.map(
          (one, place) => one.step === index && <Intervened key={place} intervention={one} />,
        )}
      <div className="speaker">
        {speakerOf(step, run)}
        {run.errors.includes(at) && <Badge tone="warn">error</Badge>}
        {step.injected && <Badge>written by the harness</Badge>}
        <Answered steps={steps} at={at} />
      </div>
      {reasoning && (
        <div className="reasoning">
          <Clamped text={reasoning} lines={2} />
        </div>
      )}
      {text.trim() && (
        <div className="said">
          {role === 'tool' ? (
            <Data text={text.trim()} lines={lines} />
          ) : (
            <Clamped text={readable(text.trim())} lines={lines} />
          )}
        </div>
      )}
      {images.map((url, place) => (
        <Picture key={place} url={url} />
      ))}
      {calls.map((call, place) => (
        <Call
          key={place}
          call={call}
          number={calls.length > 1 ? place + 1 : undefined}
          against={against?.calls?.[place]?.name === call.name ? against.calls[place] : undefined}
        >
          {run.subAgents?.map(
            (one) =>
              one.start?.step === index &&
              one.start.call === call.id && <SubAgentLink key={one.id} subAgent={one} />,
          )}
        </Call>
      ))}
      {isLast && faults.map((fault, place) => <Fault key={place} fault={fault} run={run} />)}
    </div>
  );
});

/** Which call a result answers, unless that is the one call just above it. Results come back in any order. */
function Answered({ steps, at }: { steps: readonly Step[]; at: number }): ReactNode {
  const id = steps[at]?.result?.callId;
  const isIt = (call: ToolCall): boolean => call.id === id;
  let from = id ? at - 1 : -1;
  while (from >= 0 && !steps[from]?.calls?.some(isIt)) from--;
  const { index, calls = [] } = steps[from] ?? {};
  const [call, twin] = calls.filter(isIt);
  if (!call || twin || (calls.length === 1 && from === at - 1)) return null;
  return (
    <span className="answered prose">
      for {calls.length > 1 ? `call ${calls.indexOf(call) + 1}` : 'the call'} of step {index}:{' '}
      <code>{callGist(call, 100)}</code>
    </span>
  );
}

function Fault({ fault, run }: { fault: ReadRun['faults'][number]; run: ReadRun }): ReactNode {
  const rank = fault === run.faults[0] ? 'Decisive fault' : 'Also at fault';
  return (
    <div className="fault">
      <div className="line">
        <Badge tone="bad">{run.verdict?.passed === false ? rank : 'Suspected'}</Badge>
        <strong>
          <Prose text={fault.typeName ?? 'No type fits'} />
        </strong>
        <span className="muted small">{credit(fault)}</span>
      </div>
      <Prose text={fault.reason} />
    </div>
  );
}

function speakerOf({ role, speaker, result }: Step, { source }: ReadRun): string {
  if (role === 'tool') return `${result?.name || speaker || 'The tool'} returned`;
  return (
    speaker ??
    { system: 'System', user: source.parent === undefined ? 'User' : 'Its caller', assistant: 'Agent' }[role]
  );
}

/** Fetching a picture would tell its host that the trace was read. */
function Picture({ url }: { url: string }): ReactNode {
  if (/^data:image\//.test(url)) return <img src={url} alt="Sent with this step" loading="lazy" />;
  return <p className="muted small prose">An image that is not loaded: {url.slice(0, 300)}</p>;
}

function Intervened({
  intervention: { cause, move, sign, note, call },
}: {
  intervention: Intervention;
}): ReactNode {
  return (
    <div className="note accent stack tight">
      <strong>
        Before this step: {cause} ({move})
      </strong>
      <Clamped text={withLineBreaks(sign)} lines={2} />
      {call && <Call call={call} />}
      {note && <Clamped text={`The agent was told: ${withLineBreaks(note)}`} lines={6} />}
    </div>
  );
}
