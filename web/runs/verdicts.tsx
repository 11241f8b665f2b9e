import { type ReactNode, useRef } from 'react';
import type { RunChange } from '../../src/browse/run-changes.js';
import type { RunView } from '../../src/browse/trajectories.js';
import { act, type Outcome } from '../acting/work.js';
import { send } from '../api.js';
import { quoted } from '../format.js';
import { outcomeOf } from '../parts/badge.js';
import { Action, Field } from '../parts/controls.js';
import { openDialog } from '../parts/dialog.js';
import { FormDialog } from '../parts/form.js';
import { nameOf } from './names.js';

export async function undoChange({ id }: RunView, change: RunChange): Promise<undefined> {
  await send('post /views/trajectories/{id}/undo', id, change);
}

const verdictOn = (run: RunView, passed: boolean): string =>
  `${nameOf(run)} as ${passed ? 'passed' : 'failed'}`;

async function judge(run: RunView, passed: boolean, reason?: string): Promise<Outcome> {
  const { change } = await send('post /views/trajectories/{id}/verdict', run.id, { passed, reason });
  const why = reason ? `, with the reason ${quoted(reason)}` : '';
  return {
    text: `Marked ${verdictOn(run, passed)}${why}.\nYour verdict overrules any other.`,
    undo: () => undoChange(run, change),
  };
}

export function VerdictActions({ run }: { run: RunView }): ReactNode {
  // A verdict that is still on its way is the one that a reason is for.
  const pending = useRef<{ passed: boolean }>(undefined);
  function mark(passed: boolean): void {
    if (pending.current?.passed !== passed) pending.current = { passed };
    const asked = pending.current;
    act(run.id, `mark ${verdictOn(run, passed)}`, () =>
      judge(run, passed).finally(() => {
        if (pending.current === asked) pending.current = undefined;
      }),
    );
  }
  const explain = (): void =>
    openDialog(<VerdictForm run={run} outcome={outcomeOf(pending.current ?? run.verdict)} />);
  return (
    <>
      <Action label="Pass" shortcut="p" onAct={() => mark(true)} />
      <Action label="Fail" shortcut="f" onAct={() => mark(false)} />
      <Action label="Give a reason" shortcut="r" onAct={explain} />
    </>
  );
}

const verdicts = [
  ['passed', 'Passed'],
  ['failed', 'Failed'],
] as const;

function VerdictForm({ run, outcome }: { run: RunView; outcome: string }): ReactNode {
  return (
    <FormDialog
      title={`Your verdict on ${nameOf(run)}`}
      verb="Save"
      draft={`verdict ${run.id}`}
      onSubmit={({ verdict, reason = '' }) => judge(run, verdict === 'passed', reason.trim() || undefined)}
    >
      <Field label="Reason">{(id) => <textarea id={id} name="reason" rows={3} required />}</Field>
      <fieldset className="choices">
        <legend>Verdict</legend>
        {verdicts.map(([value, label]) => (
          <label key={value} className="line">
            <input type="radio" name="verdict" value={value} required defaultChecked={value === outcome} />
            {label}
          </label>
        ))}
      </fieldset>
      <p className="muted">Your verdict overrules any other, and learning reads the reason for a failure.</p>
    </FormDialog>
  );
}
