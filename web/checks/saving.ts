import { useState } from 'react';
import type { LessonView } from '../../src/browse/lessons.js';
import type { LessonCheck } from '../../src/core/lesson.js';
import { tell } from '../acting/messages.js';
import { inTurn, type Outcome } from '../acting/work.js';
import { newsOf, rewordLesson, writeLesson } from '../lessons/changes.js';
import { go, hrefOf } from '../location.js';
import { useEditing } from '../parts/form.js';
import type { CheckDraft, CheckFields } from './draft.js';

export const checkIn = ({ tool, stopWhen }: CheckFields): LessonCheck => ({
  tool: tool || undefined,
  stopWhen: stopWhen.trim(),
});

/** Saves the check that was back-tested on the screen, whatever the lesson has meanwhile, and leads to the lesson. */
export function useSaving(draft: CheckDraft, lesson?: LessonView, type?: string) {
  const [state, setState] = useState<{ isBusy?: boolean; error?: string }>({});
  const editing = useEditing(lesson as LessonView, newsOf);

  async function write(approves: boolean, from: string): Promise<Outcome> {
    const check = checkIn(draft.fields);
    const { rule } = draft.fields;
    if (!lesson) return writeLesson({ rule, check, type });
    const change = {
      check,
      ...(rule !== lesson.rule && { rule }),
      ...(approves && { status: 'active' as const }),
    };
    const outcome = await editing((seen) => rewordLesson(seen, change));
    if (location.hash === from) go(hrefOf(['lessons', lesson.id]));
    return outcome;
  }

  async function save(approves: boolean): Promise<void> {
    if (state.isBusy) return;
    const from = location.hash;
    setState({ isBusy: true });
    try {
      await inTurn(() => write(approves, from));
      draft.discard();
      setState({});
    } catch (error) {
      const { message } = error as Error;
      setState({ error: message });
      if (location.hash !== from) tell({ text: `The check was not saved. ${message}`, isError: true });
    }
  }
  return { save, ...state };
}
