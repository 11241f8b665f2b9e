import { type ReactNode, useEffect, useRef, useState } from 'react';
import { Button, KeyHint } from './controls.js';
import { Prose } from './text.js';

interface DialogProps {
  title: string;
  onClose(): void;
  children: ReactNode;
}

/** Open for as long as it is mounted. The browser holds the focus inside it, and gives it back. */
export function Dialog({ title, onClose, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <h2>{title}</h2>
      {children}
    </dialog>
  );
}

export const closeDialog = (): void => document.querySelector('dialog')?.close();

interface FormProps extends DialogProps {
  verb: string;
  /** Gets the fields by name. What it throws is shown in the form, which stays as it was filled in. */
  onSubmit(fields: Record<string, string>): Promise<unknown>;
}

export function FormDialog({ verb, onSubmit, children, ...dialog }: FormProps): ReactNode {
  const [state, setState] = useState<{ isBusy?: boolean; error?: string }>({});
  function submit(form: HTMLFormElement): void {
    if (state.isBusy) return;
    setState({ isBusy: true });
    const fields = [...new FormData(form)].map(([name, value]) => [name, `${value}`]);
    onSubmit(Object.fromEntries(fields)).then(closeDialog, ({ message }: Error) =>
      setState({ error: message }),
    );
  }
  return (
    <Dialog {...dialog}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          submit(event.currentTarget);
        }}
        onKeyDown={(event) => {
          if (event.key === 'Enter' && (event.metaKey || event.ctrlKey)) event.currentTarget.requestSubmit();
        }}
      >
        {children}
        {state.error && (
          <p className="note bad" role="alert">
            <Prose text={state.error} />
          </p>
        )}
        <div className="line end">
          <Button onClick={closeDialog}>Cancel</Button>
          <Button type="submit" look="primary" disabled={state.isBusy}>
            {verb}
            <KeyHint>Ctrl ↵</KeyHint>
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
