import { withoutAdvice } from '../../core/advice.js';
import { fingerprint } from '../../core/json.js';
import { unique } from '../../core/lists.js';
import type { Outline, SetUp } from '../../core/proof.js';
import type { Store, TraceHead } from '../../core/store.js';
import type { Trajectory } from '../../core/trial.js';
import { redacted } from '../../platform/redaction/redact.js';

type Made = Pick<Trajectory, 'steps' | 'tools' | 'model'>;

/** Fingerprints of what one run's agent was made of. */
export interface Makeup {
  model?: string;
  prompt: string[];
  tools: string[];
}

const runsRead = 10;
const dates =
  /\d{4}-\d\d-\d\dT?|\d\d?[./]\d\d?[./]\d{4}|\d\d?:\d\d(?::[\d.]+)?|\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b|(?:\d\d? )?\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]* (?:\d\d?,? )?\d{4}/gi;

export function makeupOf({ steps, tools = [], model }: Made): Makeup {
  const lines = steps.flatMap(({ role, text }) =>
    role === 'system' ? redacted(withoutAdvice(text)).split('\n') : [],
  );
  return {
    model,
    prompt: unique(
      lines.flatMap((line) => (line.trim() ? fingerprint(line.replace(dates, '').trim(), 8) : [])),
    ),
    tools: tools.map(({ name, description, parameters }) => fingerprint([name, description, parameters], 8)),
  };
}

/** A line that differs from run to run, such as the user's name, is left out of the outline. */
export function setUpOf(runs: readonly Makeup[]): SetUp {
  function outline(key: 'prompt' | 'tools'): Outline {
    const all = runs.flatMap((run) => (run[key].length > 0 ? new Set(run[key]) : []));
    const shared = [...(all[0] ?? [])].filter((part) => all.every((parts) => parts.has(part)));
    return { shared, others: Math.max(0, ...all.map(({ size }) => size - shared.length)) };
  }
  const models = unique(runs.flatMap(({ model }) => model ?? []));
  return { models, prompt: outline('prompt'), tools: outline('tools') };
}

/** A trace names a model without its provider, and often with the date of its release. */
export function isSameModel(one: string, other: string): boolean {
  const [a = '', b = ''] = [one, other].map((name) =>
    name.toLowerCase().replace(/^(?:openai|anthropic|google|ollama|local|compatible):|^.*\//g, ''),
  );
  const undated = (name: string): string => name.replace(/-(?:\d{4}-\d\d-\d\d|\d{8}|latest)$/, '');
  return a === b || undated(a) === b || a === undated(b);
}

/** The parts in which most of the runs differ from a proof's. What either side did not record is no change. */
export function changesSince({ models, prompt, tools }: SetUp, runs: readonly Makeup[]): string[] {
  const departs = ({ shared, others }: Outline, parts: readonly string[]): boolean =>
    parts.length > 0 &&
    shared.length + others > 0 &&
    (parts.length > shared.length + others || shared.some((part) => !parts.includes(part)));
  const tests: Record<string, (run: Makeup) => boolean> = {
    model: ({ model }) =>
      model !== undefined && models.length > 0 && !models.some((one) => isSameModel(one, model)),
    'system prompt': (run) => departs(prompt, run.prompt),
    tools: (run) => departs(tools, run.tools),
  };
  return Object.entries(tests).flatMap(([part, test]) =>
    2 * runs.filter(test).length > runs.length ? part : [],
  );
}

/** The agent's last few runs, sub-agents aside. */
export async function latestRuns({ traces }: Pick<Store, 'traces'>): Promise<(Makeup & { at: string })[]> {
  let latest: TraceHead[] = [];
  for await (const head of traces.heads()) {
    if (head.source.parent !== undefined || head.at <= (latest[runsRead - 1]?.at ?? '')) continue;
    latest = [...latest, head].sort((a, b) => b.at.localeCompare(a.at)).slice(0, runsRead);
  }
  const times = new Map(latest.map(({ id, at }) => [id, at]));
  const runs = [];
  for await (const { id, trajectory } of traces.read({ ids: [...times.keys()] }))
    runs.push({ ...makeupOf(trajectory), at: times.get(id) ?? '' });
  return runs;
}
