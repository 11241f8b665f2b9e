import type { HeldSpan } from '../core/conversation.js';
import { messageOf } from '../core/errors.js';
import type { Emit } from '../core/events.js';
import type { Json, JsonObject } from '../core/json.js';
import { appendTo } from '../core/lists.js';
import type { Store } from '../core/store.js';
import type { Trace } from '../core/trial.js';
import { impersonal, impersonalId, type Personal } from '../platform/redaction/personal.js';
import { conversationAttributes, openTelemetry } from './formats/platforms/open-telemetry.js';
import type { Span } from './spans/span.js';

/** A trace is built when nothing more has come for this long. Its root ends last, but logs can lag behind it. */
const quietMs = { withRoot: 1000, without: 300_000 };
/** A late span, or a conversation's next trace, is joined with what came up to this long before. */
const keptMs = 3_600_000;

/** The spans and log records in an OTLP request. */
export function spansIn(request: JsonObject, redact: readonly Personal[]): HeldSpan[] {
  return [...openTelemetry.split(request, 'OTLP')].flatMap(({ value, group, id = '', conversation }) => {
    const isRoot = value.name !== undefined && !/[^0]/.test(value.parent ?? '');
    // Log records of one span can share a name and a time.
    const key = value.name === undefined ? JSON.stringify(value) : id;
    return group === undefined
      ? []
      : { trace: group, id: key, conversation, isRoot, value: impersonalSpan(value, redact) };
  });
}

function impersonalSpan({ trace, id, parent, attributes, ...rest }: Span, kinds: readonly Personal[]): Json {
  const names = conversationAttributes.flatMap((key) =>
    typeof attributes[key] === 'string' ? [[key, impersonalId(attributes[key], kinds)]] : [],
  );
  const said = impersonal({ attributes, ...rest }, kinds);
  return {
    ...said,
    trace,
    id,
    parent,
    attributes: { ...said.attributes, ...Object.fromEntries(names) },
  } as object as Json;
}

/** Holds the spans until their traces are whole, except those that bring a pruned conversation back. */
export async function holdSpans(store: Store, spans: readonly HeldSpan[]): Promise<void> {
  if (await store.upkeep.hasPruned())
    await dropPruned(
      store,
      spans.map(({ value }) => value),
    );
  await store.spans.add(spans);
}

async function dropPruned({ upkeep }: Store, values: readonly Json[]): Promise<void> {
  const byTrace = new Map<string, Json[]>();
  for (const value of values) {
    const { trace } = value as unknown as Span;
    appendTo(byTrace, trace, value);
  }
  const pruned: string[] = [];
  for (const [trace, own] of byTrace) if (await upkeep.wasPruned(tracesOf(own, () => {}))) pruned.push(trace);
  if (pruned.length > 0) await upkeep.dropSpans(pruned);
}

/** `rooted` does not wait for quiet, and `all` not even for a root, which may yet bring another id. */
export type Readiness = 'quiet' | 'rooted' | 'all';

/** Makes trajectories of the traces that are ready. Says whether any still wait. */
export async function buildTraces(store: Store, readiness: Readiness, emit: Emit): Promise<boolean> {
  const waiting = await store.spans.waiting();
  const ready = waiting.filter(
    ({ hasRoot, at }) =>
      readiness === 'all' ||
      (readiness === 'rooted' && hasRoot) ||
      Date.now() - Date.parse(at) >= (hasRoot ? quietMs.withRoot : quietMs.without),
  );
  for (const { trace } of ready) {
    const { values, done } = await store.spans.take(trace);
    const traces = tracesOf(values, emit);
    if (await store.upkeep.wasPruned(traces)) await dropPruned(store, values);
    await store.conversations.save(traces.map((one) => ({ id: one.source.id ?? trace, trace: one })));
    await done();
  }
  return ready.length < waiting.length;
}

export const forgetOldSpans = ({ spans }: Store): Promise<void> =>
  spans.forget(new Date(Date.now() - keptMs).toISOString());

function tracesOf(values: readonly Json[], emit: Emit): Trace[] {
  try {
    return [...openTelemetry.join(values as unknown as Span[])].map((read) => {
      if (read instanceof Error) throw read;
      return { source: read.source, trajectory: read.trajectory };
    });
  } catch (error) {
    emit({
      type: 'warning',
      message: `A received trace held no run that could be read. ${messageOf(error)}`,
    });
    return [];
  }
}
