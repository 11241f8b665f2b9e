import { resolve } from 'node:path';
import type { Memory } from '../attach/memory/index.js';
import { type Analysis, basisOf } from '../browse/analysis.js';
import { catchUp, listSome } from '../browse/catch-up.js';
import type { Findings } from '../browse/findings.js';
import { outcomesOf } from '../browse/periods.js';
import { messageOf } from '../core/errors.js';
import type { Emit } from '../core/events.js';
import type { Store } from '../core/store.js';
import { quoted } from '../learn/checks/shell/tool.js';
import { defaultLocation, isPostgres } from '../platform/store/open-backend.js';
import type { StoreOptions } from '../platform/store/open-store.js';
import type { OptionsOf, ResultOf } from './child.js';
import { type LatestResult, lagging } from './lagging.js';
import { inOwnProcess } from './own-process.js';
import { fewRunsFor, type Reading, readings } from './readings.js';

export interface Browser {
  agent?: string;
  storeFlags: string;
  /** With a few changes already in its catalogue. A longer backlog is worked off behind the answer. */
  store(): Promise<Store>;
  analysis(): Promise<LatestResult<Analysis>>;
  findings(): Promise<LatestResult<Findings>>;
  /** Work that reads every run, and must keep no other request waiting. `left` aborts when nobody wants it any more. */
  read<Name extends Reading>(
    operation: Name,
    options: OptionsOf<Name>,
    left?: AbortSignal,
  ): Promise<ResultOf<Name>>;
  close(): Promise<void>;
}

async function sizeOf({ catalogue }: Store): Promise<number> {
  const { passed, failed, unknown, subAgents } = outcomesOf((await catalogue.tallies('all'))[0]?.tally);
  return passed + failed + unknown + subAgents + (await catalogue.backlog());
}

/** Less than the page's pace of asking, so that a store at rest waits for one more request only. */
const settleMs = 800;

/** A database's address may hold a password, so the reader fills that in. */
function flagsFor({ location = defaultLocation(), agent = 'default' }: StoreOptions): string {
  const store = `--store ${isPostgres(location) ? 'POSTGRES_URL' : quoted(resolve(location))}`;
  return agent === 'default' ? store : `${store} --agent ${quoted(agent)}`;
}

/** Keeps what the UI reads up to date, and does nothing while nobody looks. */
export function browsing(memory: Memory, where: StoreOptions, emit: Emit): Browser {
  const closing = new AbortController();
  const warn = (error: unknown): void => {
    if (!closing.signal.aborted)
      emit({ type: 'warning', message: `The UI is out of date: ${messageOf(error)}` });
  };
  let listing: { first: Promise<number>; rest: Promise<void> } | undefined;

  async function store(): Promise<Store> {
    const opened = await memory.store();
    if (!listing) {
      const first = listSome(opened);
      const rest = first.then((count) =>
        count > 0 ? catchUp(opened, () => closing.signal.throwIfAborted()) : undefined,
      );
      const forget = (): void => {
        listing = undefined;
      };
      listing = { first, rest: rest.catch(warn).finally(forget) };
    }
    await listing.first;
    return opened;
  }

  async function read<Name extends Reading>(
    operation: Name,
    options: OptionsOf<Name>,
    left = closing.signal,
  ): Promise<ResultOf<Name>> {
    const opened = await memory.store();
    const signal = AbortSignal.any([closing.signal, left]);
    // The work is done here where that is quick, or where no other process could open the store.
    const isHere = where.location === ':memory:' || (await sizeOf(opened)) <= fewRunsFor(operation);
    if (!isHere) return inOwnProcess({ operation, store: where, options }, signal);
    return readings[operation](opened, options as never, { signal }) as Promise<ResultOf<Name>>;
  }
  const latest = {
    analysis: lagging(() => read('analyse', undefined), warn),
    findings: lagging(() => read('findings', undefined), warn, settleMs),
  };

  return {
    agent: where.agent,
    storeFlags: flagsFor(where),
    store,
    read,
    analysis: async () => latest.analysis(await basisOf(await store())),
    findings: async () => latest.findings(await basisOf(await store())),
    async close() {
      closing.abort();
      await listing?.rest;
    },
  };
}
