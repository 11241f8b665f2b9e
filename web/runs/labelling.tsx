import { type ReactNode, type Ref, useLayoutEffect, useRef, useState } from 'react';
import type { NewFault } from '../../src/browse/run-changes.js';
import type { RunView } from '../../src/browse/trajectories.js';
import type { Outcome } from '../acting/work.js';
import { send } from '../api.js';
import { counted, credit, quoted } from '../format.js';
import { useTypeChoices } from '../frame/context.js';
import { Action, Field, Options } from '../parts/controls.js';
import { openDialog } from '../parts/dialog.js';
import { type Fields, FormDialog } from '../parts/form.js';
import { Prose } from '../parts/text.js';
import { nameOf } from './names.js';
import { undoChange } from './verdicts.js';

type Props = { run: RunView; step?: number };
type ShownFault = RunView['faults'][number];

/** The choice that stands for a type yet to be made. No type's id begins with a space. */
const newChoice = ' new';

export function LabelAction({ run, step }: Props): ReactNode {
  return (
    <Action
      label="Label a fault"
      shortcut="l"
      disabled={run.trajectory.steps.length === 0}
      onAct={() => openDialog(<FaultForm run={run} step={step} />)}
    />
  );
}

async function label(run: RunView, given: NewFault, typeName?: string): Promise<Outcome> {
  const { step, drops, newType } = given;
  const { change } = await send('post /views/trajectories/{id}/fault', run.id, {
    ...given,
    drops: [...drops],
  });
  const known = typeName ? `as ${quoted(typeName)}` : 'as faulty, with its type left open';
  const type = newType ? `as the new type ${quoted(newType.name)}` : known;
  const dropped = drops.length > 0 ? `, and dropped ${counted(drops.length, 'other fault')}` : '';
  return {
    text: `Labelled step ${step} of ${nameOf(run)} ${type}${dropped}.`,
    async undo() {
      await undoChange(run, change);
      return (
        newType && `The type ${quoted(newType.name)} stays among the choices. You can rename or merge it.`
      );
    },
  };
}

function FaultForm({ run, step: selected }: Props): ReactNode {
  const types = useTypeChoices();
  const first = selected ?? run.trajectory.steps.findLast(({ role }) => role === 'assistant')?.index ?? 0;
  const known = run.faults.find((fault) => fault.step === first);
  const [step, setStep] = useState(first);
  const [type, setType] = useState(known?.type);
  const reworded = run.faults.find((fault) => fault.step === step && fault.type === type);
  const others = run.faults.filter((fault) => fault.step !== step || fault.type !== type);
  // To give another type at its step is to reject what code or a model found there.
  const rejected = step === first && (known?.author !== 'person' || known.foundBy) ? known : undefined;
  const typeName = useRef<HTMLInputElement>(null);
  // By now the form has put back any text that was not saved.
  useLayoutEffect(() => {
    if (typeName.current?.value) setType(newChoice);
  }, []);

  function save({ note, name = '', definition = '', ...fields }: Fields): Promise<Outcome> {
    const drops = others.filter((_, at) => !fields[`keep ${at}`]);
    const chosen = type === newChoice ? { newType: { name, definition } } : { type };
    return label(run, { step, note: note || undefined, drops, ...chosen }, new Map(types).get(type ?? ''));
  }
  return (
    <FormDialog title={`Label a fault in ${nameOf(run)}`} verb="Save" draft={`run ${run.id}`} onSubmit={save}>
      <Field label="Failure type">
        {(id) => (
          <select id={id} value={type ?? ''} onChange={({ target }) => setType(target.value || undefined)}>
            <Options choices={[['', 'Leave it open'], ...types, [newChoice, 'A new type…']]} />
          </select>
        )}
      </Field>
      <NewType isChosen={type === newChoice} nameField={typeName} />
      <Field label="What went wrong">
        {(id) => <input id={id} name="note" placeholder={reworded?.reason} autoComplete="off" />}
      </Field>
      <StepField first={first} onChange={setStep} />
      <OtherFaults faults={others} rejected={rejected} />
      <p className="muted">This fails the run. Learning keeps your label, and the faults that you keep.</p>
    </FormDialog>
  );
}

/** It is hidden and not removed, so that it keeps its text while another type is tried. */
function NewType({
  isChosen,
  nameField,
}: {
  isChosen: boolean;
  nameField: Ref<HTMLInputElement>;
}): ReactNode {
  return (
    <fieldset className="new-type" aria-label="The new type" hidden={!isChosen} disabled={!isChosen}>
      <Field label="Name">
        {(id) => <input ref={nameField} id={id} name="name" required autoComplete="off" />}
      </Field>
      <Field label="Definition">
        {(id) => (
          <textarea
            id={id}
            name="definition"
            rows={2}
            placeholder="When is a failure of this type? Optional."
          />
        )}
      </Field>
    </fieldset>
  );
}

function StepField({ first, onChange }: { first: number; onChange(step: number): void }): ReactNode {
  return (
    <Field label="Step">
      {(id) => (
        <input
          id={id}
          type="number"
          min={0}
          required
          defaultValue={first}
          onChange={({ target }) => onChange(target.valueAsNumber)}
        />
      )}
    </Field>
  );
}

function OtherFaults({ faults, rejected }: { faults: ShownFault[]; rejected?: ShownFault }): ReactNode {
  if (faults.length === 0) return null;
  return (
    <fieldset className="choices">
      <legend>Other faults to keep</legend>
      {faults.map((fault, at) => {
        const text = `Step ${fault.step}: ${fault.typeName ?? 'No type fits'}`;
        return (
          <label key={`${text} ${fault.reason} ${fault === rejected}`} className="line top">
            <input type="checkbox" name={`keep ${at}`} defaultChecked={fault !== rejected} />
            <span>
              <Prose text={text} /> <span className="muted small">{credit(fault)}</span>
            </span>
          </label>
        );
      })}
    </fieldset>
  );
}
