import { expect, test } from 'vitest';
import { prune } from '../../src/browse/upkeep/index.js';
import { fingerprint } from '../../src/core/json.js';
import { learn } from '../../src/learn/index.js';
import type { Backend } from '../../src/platform/store/backend.js';
import { chat } from './chats.js';
import { scratchStore } from './scratch.js';
import { storedAmong } from './stored-text.js';

/** `openFirst` makes a store of format 1. */
export function upgradeSuite(place: () => string, openFirst: (location: string) => Promise<Backend>) {
  test('runs of format 1 get the outcomes that waited for them, and later ones, and are erased whole', async () => {
    const location = place();
    const { read, close } = await openFirst(location);
    const [agent, at] = ['default', '2020-01-01T00:00:00.000Z'];
    const rows = Array.from({ length: 510 }, (_, n) => {
      const trace = chat(`ticket-${n}\0`, [n === 7 ? 'I am Okonkwo' : 'Hello']);
      const [id, head, body] = [
        fingerprint(n, 16),
        JSON.stringify({ source: trace.source }),
        JSON.stringify(trace),
      ];
      return { id, agent, task_key: id, lineage: id, created_at: at, head, body };
    });
    await read.insertInto('traces').values(rows).execute();
    const pending_body = JSON.stringify([{ verdict: { passed: false, judge: 'tool' } }]);
    const waiting = { agent, name: fingerprint([agent, 'ticket-7\0']), pending_body, updated_at: at };
    await read.insertInto('conversations').values(waiting).execute();
    await close();

    const store = await scratchStore({ location });
    const last = rows.map(({ id }) => id).sort()[509];
    const name = `ticket-${rows.findIndex(({ id }) => id === last)}\0`;
    expect(await store.conversations.report(name, { passed: true, judge: 'tool' })).toBe(last);
    expect(await learn(store)).toMatchObject({ passes: 1, failures: 1, unmatchedOutcomes: 0 });
    expect(await store.upkeep.damage()).toBeUndefined();
    expect((await prune(store, { trajectories: [rows[7].id] })).backups).toHaveLength(1);
    expect(await storedAmong(location, ['Okonkwo'])).toEqual([]);
  });
}
