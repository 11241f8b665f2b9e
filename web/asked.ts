import { useEffect, useEffectEvent, useState } from 'react';
import type { Api } from '../src/server/api.js';
import { ask, type Posted } from './api.js';
import { useStatus } from './frame/context.js';

/** The answer to a question that takes a pass over the runs, such as an estimate or a back-test. */
export interface Asked<Answer> {
  /** The last that came, which may be to an earlier question. */
  answer?: Answer;
  /** Whether `answer` is to the question as it is now. */
  isCurrent: boolean;
  /** Why the question as it is now got no answer. */
  error?: string;
  /** Runs have come or been judged since it was asked. */
  isBehind: boolean;
  again(): void;
}

interface Question<Name extends Posted> {
  id?: string;
  input?: Api[Name]['input'];
  /** Nothing is asked. */
  isOff?: boolean;
  /** In milliseconds, for a question that changes with each key. */
  delay?: number;
}

/** A server that records all the time would never get to answer, so it is asked again only once the runs rest. */
const restMs = 4000;
/** With more runs an answer is slow, and holds back the page's buttons meanwhile. So the reader says when to ask again. */
const mostRunsUnasked = 1000;

/** `verdicts` is not known while runs wait to be indexed. */
type RunCounts = { stored: number; verdicts?: string };

function useRunCounts(): RunCounts {
  const { runs, backlog } = useStatus();
  const { passed, failed, unknown, subAgents } = runs;
  const stored = passed + failed + unknown + subAgents + backlog;
  return { stored, verdicts: backlog > 0 ? undefined : `${passed} ${failed}` };
}

const haveChanged = (before: RunCounts, now: RunCounts): boolean =>
  before.stored !== now.stored ||
  Boolean(before.verdicts && now.verdicts && before.verdicts !== now.verdicts);

/** Asks when the question changes, and withdraws the one before it. */
export function useAsked<Name extends Posted>(
  name: Name,
  { id, input, isOff, delay = 0 }: Question<Name> = {},
): Asked<Api[Name]['answer']> {
  const runs = useRunCounts();
  const [tries, setTries] = useState(0);
  const [last, setLast] = useState<{
    key?: string;
    runs?: RunCounts;
    answer?: Api[Name]['answer'];
    error?: string;
  }>({});
  const key = isOff ? undefined : JSON.stringify([name, id, input, tries]);

  const askNow = useEffectEvent(async (signal: AbortSignal): Promise<void> => {
    const came = await ask(name, id, input, signal).then(
      (answer) => ({ answer }),
      ({ message }: Error) => ({ error: message }),
    );
    if (!signal.aborted) setLast({ key, runs, ...came });
  });
  useEffect(() => {
    if (key === undefined) return;
    const asking = new AbortController();
    const timer = setTimeout(() => askNow(asking.signal), delay);
    return () => {
      clearTimeout(timer);
      asking.abort();
    };
  }, [key, delay]);

  const hasCome = key !== undefined && last.key === key;
  const newRuns = hasCome && last.runs && haveChanged(last.runs, runs) ? JSON.stringify(runs) : undefined;
  const isSmall = runs.stored <= mostRunsUnasked;
  useEffect(() => {
    if (newRuns === undefined || !isSmall) return;
    const timer = setTimeout(() => setTries((count) => count + 1), restMs);
    return () => clearTimeout(timer);
  }, [newRuns, isSmall]);

  return {
    answer: last.answer,
    isCurrent: hasCome && last.error === undefined,
    error: hasCome ? last.error : undefined,
    isBehind: newRuns !== undefined,
    again: () => setTries(tries + 1),
  };
}
