import { useState } from 'react';
import { shownAgent } from '../agent.js';
import { recalled, remember } from '../remembered.js';

/** A check and its lesson's rule, as the form has them. An empty `tool` means the reply that ends a turn. */
export interface CheckFields {
  tool: string;
  stopWhen: string;
  rule: string;
}

export interface CheckDraft {
  fields: CheckFields;
  /** The form opened with text that had not been saved. */
  isRestored: boolean;
  change(some: Partial<CheckFields>): void;
  discard(): void;
}

/** Keeps what is changed for as long as the tab lasts, so that a reader can open a run and come back. */
export function useCheckDraft(name: string, opened: CheckFields): CheckDraft {
  const key = `check.${shownAgent()}.${name}`;
  const [changed, setChanged] = useState<Partial<CheckFields>>(() =>
    JSON.parse(recalled('sessionStorage', key) ?? '{}'),
  );
  const [isRestored, setRestored] = useState(Object.keys(changed).length > 0);
  function keep(next: Partial<CheckFields>): void {
    remember('sessionStorage', key, JSON.stringify(next));
    setChanged(next);
  }
  return {
    fields: { ...opened, ...changed },
    isRestored,
    // The tool goes with the expression, since the one that a form opens on may be another next time.
    change: (some) => keep({ tool: opened.tool, ...changed, ...some }),
    discard() {
      keep({});
      setRestored(false);
    },
  };
}
