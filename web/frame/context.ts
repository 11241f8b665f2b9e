import { createContext, use, useState } from 'react';
import type { Analysis, TypeAnalysis } from '../../src/browse/analysis.js';
import type { Findings } from '../../src/browse/findings.js';
import type { Status } from '../../src/browse/status.js';
import { useView } from '../api.js';

export const StatusContext = createContext<Status | undefined>(undefined);

/** No page is shown before the status has come. */
export const useStatus = (): Status => use(StatusContext) as Status;

/** A command line that works on the store and the agent that are shown. */
export const useCommand = (words: string): string =>
  `unrepeat ${words} ${useStatus().storeFlags ?? ''}`.trim();

export function useTypeName(): (id?: string) => string | undefined {
  const { types } = useStatus();
  return (id) => types.find((type) => type.id === id)?.name;
}

/** For a form. They stay as they were when it opened, since a choice that vanished would leave another chosen. */
export function useTypeChoices(): (readonly [id: string, name: string])[] {
  const [types] = useState(useStatus().types);
  return types.map(({ id, name }) => [id, name]);
}

const pace = (latest?: { isCurrent: boolean }): number => (latest?.isCurrent ? 5000 : 1000);

/** Undefined until the server has first worked it out. */
export const useAnalysis = (): Analysis | undefined => useView('analysis', { every: pace }).data?.value;

/** The same holds for these. */
export const useFindings = (): Findings | undefined => useView('findings', { every: pace }).data?.value;

export const analysisOf = (analysis: Analysis | undefined, id: string): TypeAnalysis | undefined =>
  analysis?.types.find((type) => type.id === id);
