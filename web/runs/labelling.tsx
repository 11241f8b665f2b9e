import { type ReactNode, useState } from 'react';
import type { RunView } from '../../src/browse/trajectories.js';
import { send } from '../api.js';
import { useStatus } from '../frame/context.js';
import { Action, Field, Options } from '../parts/controls.js';
import { FormDialog } from '../parts/dialog.js';
import { tell, useWork } from '../parts/toast.js';

type Props = { run: RunView; step?: number };

export function Labelling({ run, step }: Props): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const [, start] = useWork();
  const judge = (passed: boolean): void =>
    start(async () => {
      await send('post /trajectories/{id}/label', run.id, { passed });
      return { text: `Marked as ${passed ? 'passed' : 'failed'}. Your verdict overrules any other.` };
    });
  return (
    <>
      <Action label="Pass" shortcut="p" onAct={() => judge(true)} />
      <Action label="Fail" shortcut="f" onAct={() => judge(false)} />
      <Action
        label="Label the fault"
        shortcut="l"
        disabled={run.trajectory.steps.length === 0}
        onAct={() => setOpen(true)}
      />
      {isOpen && <FaultForm run={run} step={step} onClose={() => setOpen(false)} />}
    </>
  );
}

function FaultForm({
  run: { id, faults, trajectory },
  step,
  onClose,
}: Props & { onClose(): void }): ReactNode {
  const types = useStatus().types.map((type) => [type.id, type.name] as const);
  const chosen = step ?? trajectory.steps.findLast(({ role }) => role === 'assistant')?.index ?? 0;
  const known = faults.find((fault) => fault.step === chosen);
  async function save({ step, type, note }: Record<string, string>): Promise<void> {
    const given = { step: Number(step), type: type || undefined, note: note || undefined };
    await send('post /trajectories/{id}/label', id, { passed: false, ...given });
    tell({ text: `Step ${step} is at fault. Learning keeps your label.` });
  }
  return (
    <FormDialog title="Label the fault" verb="Save" onClose={onClose} onSubmit={save}>
      <Field label="Failure type">
        {(field) => (
          <select id={field} name="type" defaultValue={known?.type}>
            <Options choices={[['', 'Leave it open'], ...types]} />
          </select>
        )}
      </Field>
      <Field label="What went wrong">
        {(field) => <input id={field} name="note" placeholder={known?.reason} autoComplete="off" />}
      </Field>
      <Field label="Step">
        {(field) => <input id={field} name="step" type="number" min={0} required defaultValue={chosen} />}
      </Field>
      <p className="muted">This fails the run, and takes the place of what code or a model found in it.</p>
    </FormDialog>
  );
}
