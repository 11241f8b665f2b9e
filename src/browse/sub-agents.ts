import type { Listing } from '../core/catalogue.js';
import type { Json } from '../core/json.js';
import { best } from '../core/lists.js';
import type { ToolCall } from '../core/message.js';
import type { Store, StoredTrace } from '../core/store.js';
import { clipped } from '../core/text.js';
import type { Source, Step } from '../core/trial.js';
import { sourceTerm } from './terms.js';

/** The call that started a sub-agent: its step's index, and its own id. */
export interface Start {
  step: number;
  call: string;
}

/** The run at the other end of a link. `start` is absent where no call can be told to be the one. */
export interface Relative extends Listing {
  start?: Start;
}

interface SubAgent {
  listing: Listing;
  source: Source;
}

const most = { subAgents: 200, callers: 5 };

/** Those that a run started, oldest first. */
export async function subAgentsOf(store: Store, run: StoredTrace): Promise<Relative[]> {
  const { source } = run;
  if (!source.id) return [];
  const { runs } = await store.catalogue.find([sourceTerm('parent', source, source.id)], {
    limit: most.subAgents,
  });
  if (runs.length === 0) return [];
  const sources = new Map<string, Source>();
  for await (const head of store.traces.heads({ ids: runs.map(({ id }) => id) }))
    sources.set(head.id, head.source);
  const isIdShared =
    (await store.catalogue.count([sourceTerm('source', source, source.id)], { limit: 2 })) > 1;
  const calls = callsOf(run.trajectory.steps);
  const taken = new Set<MadeCall>();
  return runs.toReversed().flatMap((listing) => {
    const own = sources.get(listing.id);
    if (!own || listing.id === run.id) return [];
    const call = startingCall(calls, { listing, source: own }, taken);
    if (call) taken.add(call);
    // Sources reuse ids, so a shared one needs more to go by.
    const isItsOwn = !isIdShared || call || (own.file !== undefined && own.file === source.file);
    return isItsOwn ? { ...listing, start: call && { step: call.step.index, call: call.id } } : [];
  });
}

/** The run that started a sub-agent, if it is stored. */
export async function callerOf(store: Store, { id, source }: StoredTrace): Promise<Relative | undefined> {
  if (!source.parent) return undefined;
  const { runs } = await store.catalogue.find([sourceTerm('source', source, source.parent)], {
    limit: most.callers,
  });
  const callers: { caller: Relative; isSameFile: boolean }[] = [];
  for await (const run of store.traces.read({ ids: runs.map((one) => one.id) })) {
    const link = (await subAgentsOf(store, run)).find((one) => one.id === id);
    const listing = runs.find((one) => one.id === run.id);
    if (link && listing)
      callers.push({
        caller: { ...listing, start: link.start },
        isSameFile: run.source.file === source.file,
      });
  }
  return best(callers, ({ caller, isSameFile }) => 2 * Number(isSameFile) + Number(Boolean(caller.start)))
    ?.caller;
}

interface MadeCall extends Pick<ToolCall, 'id'> {
  step: Step;
  result?: Step;
  /** The start of each text in its arguments. */
  texts: string[];
}

/** A shorter text may begin a request by chance. A longer one is cut in a listing. */
const promptLength = { least: 12, most: 190 };

function textsIn(value: Json | undefined): string[] {
  if (typeof value === 'string') return [clipped(value, promptLength.most).replace(/…$/, '')];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

function callsOf(steps: readonly Step[]): MadeCall[] {
  const results = new Map(steps.map((step) => [step.result?.callId, step]));
  return steps.flatMap((step) =>
    (step.calls ?? []).map(({ id, arguments: given }) => ({
      id,
      step,
      result: results.get(id),
      texts: textsIn(given),
    })),
  );
}

/** Few formats record the link. These signs of it are tried in turn, and the first that any call shows decides. */
function startingCall(
  calls: readonly MadeCall[],
  { listing: { request, at }, source: { id = '' } }: SubAgent,
  taken: ReadonlySet<MadeCall>,
): MadeCall | undefined {
  const isPrompt = (text: string): boolean =>
    text.length >= promptLength.least ? request.startsWith(text) : text !== '' && text === request;
  const namesIt = ({ result }: MadeCall): boolean => id.length >= 7 && Boolean(result?.text.includes(id));
  const began = Date.parse(at);
  const wasOpen = ({ step, result }: MadeCall): boolean =>
    Date.parse(step.at ?? '') <= began && began <= Date.parse(result?.at ?? '');

  const prompted = calls.filter(({ texts }) => texts.some(isPrompt));
  const open = calls.filter(wasOpen);
  // A prompt may have been sent several times, and refused at first.
  const likelihood = (call: MadeCall): number =>
    8 * Number(namesIt(call)) +
    4 * Number(wasOpen(call)) +
    2 * Number(!taken.has(call)) +
    Number(!call.result?.result?.error);
  return (
    calls.find((call) => id !== '' && call.id === id) ??
    best(prompted, likelihood) ??
    calls.find(namesIt) ??
    (open.length === 1 ? open[0] : undefined)
  );
}
