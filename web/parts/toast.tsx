import { type ReactNode, useRef, useState, useSyncExternalStore } from 'react';
import { Action } from './controls.js';
import { Prose } from './text.js';

interface Message {
  text: string;
  isError?: boolean;
  undo?(): Promise<unknown>;
}

let shown: Message | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;
const changes = new EventTarget();

export function tell(message?: Message): void {
  shown = message;
  clearTimeout(timer);
  if (message) timer = setTimeout(() => tell(), message.isError ? 15_000 : 8000);
  changes.dispatchEvent(new Event('change'));
}

export const tellError = ({ message }: Error): void => tell({ text: message, isError: true });

/** Does one piece of work at a time, and tells what came of it. */
export function useWork(): [isBusy: boolean, start: (work: () => Promise<Message | undefined>) => void] {
  const [isBusy, setBusy] = useState(false);
  // The state is a render behind, and a key may come in between.
  const isWorking = useRef(false);
  function setWorking(now: boolean): void {
    isWorking.current = now;
    setBusy(now);
  }
  function start(work: () => Promise<Message | undefined>): void {
    if (isWorking.current) return;
    setWorking(true);
    void work()
      .finally(() => setWorking(false))
      .then(tell, tellError);
  }
  return [isBusy, start];
}

function subscribe(onChange: () => void): () => void {
  changes.addEventListener('change', onChange);
  return () => changes.removeEventListener('change', onChange);
}

export function Toast(): ReactNode {
  const message = useSyncExternalStore(subscribe, () => shown);
  function undo(): void {
    tell();
    message?.undo?.().then(() => tell({ text: 'Undone.' }), tellError);
  }
  return (
    <div role="status" className="toasts">
      {message && (
        <div className={message.isError ? 'toast error' : 'toast'}>
          <Prose text={message.text} />
          {message.undo && <Action label="Undo" shortcut="z" onAct={undo} />}
        </div>
      )}
    </div>
  );
}
