import { join } from 'node:path';
import { UsageError } from '../../core/errors.js';
import { fingerprint } from '../../core/json.js';
import type { Store } from '../../core/store.js';
import { type Backend, databaseOf, refusingOnceClosed } from './backend.js';
import { catalogueStore } from './browse/catalogue.js';
import { experimentStore } from './browse/experiments.js';
import { conversationStore } from './conversations.js';
import { jobStore } from './jobs.js';
import { lessonStore } from './lessons.js';
import { type BackendOptions, openBackend } from './open-backend.js';
import { outcomeStore } from './outcomes.js';
import { proofStore } from './proofs.js';
import { reflectionStore } from './reflections.js';
import { spanStore } from './spans.js';
import { taxonomyStore } from './taxonomy.js';
import { traceStore } from './traces.js';
import { upkeep } from './upkeep/index.js';
import { vectorStore } from './vectors.js';

export interface StoreOptions extends BackendOptions {
  /** Scopes what is stored and recalled. */
  agent?: string;
}

const known: Record<keyof StoreOptions, true> = {
  location: true,
  agent: true,
  blocking: true,
  lockWaitMs: true,
};

export async function openStore(options: StoreOptions = {}): Promise<Store> {
  // Ignored, a path or a misspelt name would open some other store.
  const stray = Object.keys(options).find((name) => !Object.hasOwn(known, name));
  if (stray !== undefined) {
    const fault = typeof options === 'string' ? 'takes options' : `has no option "${stray}"`;
    throw new UsageError(
      `openStore ${fault}. Call it as openStore({ location: 'store.db', agent: 'support' }).`,
    );
  }
  const { agent = 'default' } = options;
  if (!/^\P{C}{1,200}$/u.test(agent)) {
    throw new UsageError("An agent's name must be 1 to 200 printable characters.");
  }
  return storeOf(refusingOnceClosed(await openBackend(options)), agent);
}

function storeOf(backend: Backend, agent: string): Store {
  const database = databaseOf(backend, agent);
  return {
    traces: traceStore(database),
    reflections: reflectionStore(database, backend.text),
    taxonomy: taxonomyStore(database),
    lessons: lessonStore(database, backend.text),
    proofs: proofStore(database),
    vectors: vectorStore(database, backend.vectors(database)),
    conversations: conversationStore(database),
    outcomes: outcomeStore(database),
    spans: spanStore(database),
    jobs: jobStore(database),
    catalogue: catalogueStore(database, backend.terms),
    experiments: experimentStore(database),
    upkeep: upkeep(backend, agent),
    folder: folderOf(agent, backend.folder),
    forAgent: (other) => storeOf(backend, other),
    close: backend.close,
  };
}

function folderOf(agent: string, root: string): string {
  const name = `${agent.replace(/[^\w-]+/g, '_').slice(0, 40)}-${fingerprint(agent, 8)}`;
  return agent === 'default' ? root : join(root, 'agents', name);
}
