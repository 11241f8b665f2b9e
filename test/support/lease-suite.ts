import { expect, onTestFinished, test, vi } from 'vitest';
import { prune } from '../../src/browse/upkeep/index.js';
import { openBackend } from '../../src/platform/store/open-backend.js';
import { thisProcess } from '../../src/platform/store/owner.js';
import { scratchStore } from './scratch.js';

/** Who has a job, among processes that share a store. `place` gives the location of a new, empty one. */
export function leaseSuite(place: () => string) {
  const [, host, pid, space] = /^(.*):(\d+) (\w*)$/.exec(thisProcess())!;
  const noSuchPid = 2 ** 22 + 1;

  async function jobOwnedBy(owner: string) {
    const location = place();
    const store = await scratchStore({ location });
    const job = await store.jobs.open('run', {});
    const { read, close } = await openBackend({ location, blocking: true });
    await read.updateTable('jobs').set({ owner }).execute().finally(close);
    return { store, job };
  }

  function letLeasesExpire() {
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 61_000 });
    onTestFinished(() => void vi.useRealTimers());
  }

  test.each([
    ['another host', `elsewhere:${noSuchPid} ${space}`],
    ['a container with this host name', `${host}:${noSuchPid} other`],
    ['a container with this host name and process id', `${host}:${pid} other`],
  ])('a job on %s is taken over only once its lease has expired', async (_, owner) => {
    const { store, job } = await jobOwnedBy(owner);
    for (const claim of [{}, { fresh: true }, { shared: true }])
      await expect(store.jobs.open('run', {}, claim)).rejects.toThrow(`in process ${owner.split(' ')[0]}.`);
    letLeasesExpire();
    expect(await store.jobs.open('run', {})).toMatchObject({ id: job.id, resumed: true });
  });

  test('a process that wakes after a takeover starts no side effect, replaces no result and ends no job', async () => {
    const { store, job: old } = await jobOwnedBy(`${host}:${noSuchPid} ${space}`);
    await old.journal.intend('refund');
    const { journal } = await store.jobs.open('run', {});
    await journal.write('reply', 'new');

    await expect(old.journal.intend('another refund')).rejects.toThrow('taken over');
    await old.journal.write('reply', 'old');
    await old.journal.write('refund', 'made');
    await old.close('finished');
    expect(await Promise.all(['reply', 'refund', 'another refund'].map(journal.read))).toEqual([
      { done: true, value: 'new' },
      { done: true, value: 'made' },
      undefined,
    ]);
    expect([old.lost.aborted, await store.jobs.agentOf(old.id)]).toEqual([true, 'default']);
  });

  test('a lease is renewed for as long as its process lives', async () => {
    const { store, job } = await jobOwnedBy(`elsewhere:1 ${space}`);
    await job.close('unfinished');
    const worker = await store.jobs.join(job.id, 200);
    onTestFinished(() => worker!.close('unfinished'));
    letLeasesExpire();
    const kept = () => prune(store, 'everything', { dryRun: true });
    await expect.poll(kept).toMatchObject({ runningJobs: 1 });
  });

  test.each(['owner', 'worker'])('pruning leaves a job whose %s is alive', async (role) => {
    const { store, job } = await jobOwnedBy(`elsewhere:1 ${space}`);
    await job.journal.write('key', 'value');
    if (role === 'worker') await store.jobs.join(job.id, 60_000).then(() => job.close('unfinished'));
    const pruned = () => prune(store, 'everything', { unfinished: true });
    expect(await pruned()).toMatchObject({ journals: 0, unfinishedJobs: 0, runningJobs: 1 });
    expect(await job.journal.read('key')).toMatchObject({ value: 'value' });
    letLeasesExpire();
    expect(await pruned()).toMatchObject({ journals: 1, runningJobs: 0 });
    expect(await job.journal.read('key')).toBeUndefined();
  });
}
