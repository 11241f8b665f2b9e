import { type RefObject, useLayoutEffect, useState } from 'react';
import { shownAgent } from '../agent.js';
import { recalled, remember } from '../remembered.js';

type TextField = HTMLInputElement | HTMLTextAreaElement;

const textFieldsOf = (form: HTMLFormElement | null): TextField[] => [
  ...(form?.querySelectorAll<TextField>('textarea, input:not([type])') ?? []),
];

interface Draft {
  /** The form opened with text that had not been saved. */
  isRestored: boolean;
  keep(): void;
  forget(): void;
  /** Also takes it out of the form. */
  discard(): void;
}

/** Keeps what is typed in a form under a name, for as long as the tab lasts. With no name, nothing is kept. */
export function useDraft(form: RefObject<HTMLFormElement | null>, name?: string): Draft {
  const key = name && `draft.${shownAgent()}.${name}`;
  const [kept, setKept] = useState<Record<string, string>>(() =>
    JSON.parse((key && recalled('sessionStorage', key)) || '{}'),
  );
  useLayoutEffect(() => {
    for (const field of textFieldsOf(form.current)) field.value = kept[field.name] ?? field.defaultValue;
  }, [form, kept]);
  function store(fields: readonly TextField[]): void {
    const typed = Object.fromEntries(fields.map((field) => [field.name, field.value]));
    if (key) remember('sessionStorage', key, JSON.stringify(typed));
  }
  return {
    isRestored: Object.keys(kept).length > 0,
    keep: () => store(textFieldsOf(form.current).filter((field) => field.value !== field.defaultValue)),
    forget: () => store([]),
    discard() {
      store([]);
      setKept({});
    },
  };
}
