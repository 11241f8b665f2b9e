import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { Button, KeyHint } from './controls.js';
import { Prose } from './text.js';
import { tellError } from './toast.js';

interface DialogProps {
  title: string;
  onClose(): void;
  children: ReactNode;
}

/**
 * The browser holds the focus inside it, and gives it back. It opens as it mounts and closes as it unmounts: one
 * that was closed first would keep the focus in a hidden field for a frame, and swallow the next key.
 */
export function Dialog({ title, onClose, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const { current } = dialog;
    current?.showModal();
    return () => current?.close();
  }, []);
  return (
    <dialog ref={dialog} aria-label={title} onCancel={onClose}>
      <h2>{title}</h2>
      {children}
    </dialog>
  );
}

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
    onSubmit(Object.fromEntries(fields)).then(
      // Where it was dismissed meanwhile, another dialog may be open now.
      () => form.isConnected && dialog.onClose(),
      (error: Error) => (form.isConnected ? setState({ error: error.message }) : tellError(error)),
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
          <Button onClick={dialog.onClose}>Cancel</Button>
          <Button type="submit" look="primary" disabled={state.isBusy}>
            {verb}
            <KeyHint>Ctrl ↵</KeyHint>
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
