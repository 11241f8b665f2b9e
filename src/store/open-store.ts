import { dirname, join, resolve } from 'node:path';
import { UsageError } from '../core/errors.js';
import { fingerprint } from '../core/json.js';
import type { Store } from '../core/store.js';
import { conversationStore } from './conversations.js';
import type { Database } from './database.js';
import { jobStore } from './jobs.js';
import { lessonStore } from './lessons.js';
import { expectVersion, storedVersion } from './migrate.js';
import { proofStore } from './proofs.js';
import { reflectionStore } from './reflections.js';
import { spanStore } from './spans.js';
import { directLink } from './sqlite/link.js';
import { nearestInMemory } from './sqlite/nearest.js';
import { openSqlite, sqliteMigrations } from './sqlite/open.js';
import { fullText } from './sqlite/search.js';
import { threadLink } from './sqlite/thread-link.js';
import { taxonomyStore } from './taxonomy.js';
import { traceStore } from './traces.js';
import { vectorStore } from './vectors.js';

export interface StoreOptions {
  /** A SQLite file, made if it is missing, or `:memory:`. */
  location?: string;
  /** Scopes what is stored and recalled. */
  agent?: string;
  /** Use this thread instead of a worker. It is faster, but suits only a process that is ours alone. */
  blocking?: boolean;
  /** How long to wait for another process's lock. The default is 30 seconds. */
  lockWaitMs?: number;
}

export async function openStore(options: StoreOptions = {}): Promise<Store> {
  const { location = '.unrepeat/store.db', agent = 'default', blocking = false, lockWaitMs } = options;
  if (location === '' || /^(?:[a-z][\w+]+:\/\/|file:)/i.test(location)) {
    throw new UsageError('The store must be the path of a SQLite file, such as .unrepeat/store.db.');
  }
  if (!/^\P{C}{1,200}$/u.test(agent)) {
    throw new UsageError("An agent's name must be 1 to 200 printable characters.");
  }

  const read = await openSqlite(location, (file) => (blocking ? directLink : threadLink)(file, lockWaitMs));
  const database: Database = {
    agent,
    read,
    write: (work) =>
      read.transaction().execute(async (sql) => {
        // A newer release may have migrated the store since we opened it.
        expectVersion(await storedVersion(sql), sqliteMigrations.length, location);
        return work(sql);
      }),
  };
  return storeOf(database, resolve(location === ':memory:' ? '.unrepeat' : dirname(location)));
}

function storeOf(database: Database, folder: string): Store {
  return {
    traces: traceStore(database),
    reflections: reflectionStore(database, fullText),
    taxonomy: taxonomyStore(database),
    lessons: lessonStore(database, fullText),
    proofs: proofStore(database),
    vectors: vectorStore(database, nearestInMemory(database)),
    conversations: conversationStore(database),
    spans: spanStore(database),
    jobs: jobStore(database),
    folder: folderOf(database.agent, folder),
    forAgent: (agent) => storeOf({ ...database, agent }, folder),
    close: () => database.read.destroy(),
  };
}

function folderOf(agent: string, root: string): string {
  const name = `${agent.replace(/[^\w-]+/g, '_').slice(0, 40)}-${fingerprint(agent, 8)}`;
  return agent === 'default' ? root : join(root, 'agents', name);
}
