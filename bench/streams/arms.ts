import { mkdirSync, writeFileSync } from 'node:fs';
import { Waiting } from '../../src/core/errors.js';
import { compare, type Model, openStore } from '../../src/index.js';
import type { CompareSettings } from '../../src/lab/compare/settings.js';
import { type Outcome, resultsOf, tokensIn } from '../peers/arm.js';
import { gepaOn } from './gepa.js';

interface Stream {
  tasks: string;
  /** How many test tasks are tried. Another split gets half as many. */
  limit: number;
  /** For learning, in every arm. */
  tokens: number;
  /** The training tasks that those tokens buy. */
  train: Record<string, number>;
}

export interface Terms extends Stream {
  split: string;
  model: Model;
  /** The folder of the strong model's requests and replies. */
  batch: string;
}

export const concurrency = 16;

const streams: Record<string, Stream> = {
  banking77: {
    tasks: 'bench/streams/banking77.ts',
    limit: 150,
    tokens: 500_000,
    train: { passes: 1000, 'no-model': 1000, coaching: 300 },
  },
  geoquery: {
    tasks: 'bench/streams/geoquery.ts',
    limit: 90,
    tokens: 170_000,
    train: { passes: 460, 'no-model': 460, coaching: 120 },
  },
  workbench: {
    tasks: 'bench/streams/workbench/index.ts',
    limit: 90,
    tokens: 220_000,
    train: { passes: 112, 'no-model': 112, coaching: 36 },
  },
};

async function compared(terms: Terms, arm: string, settings: Partial<CompareSettings>): Promise<Outcome> {
  const { tasks, split, limit, model, train } = terms;
  const store = await openStore({ location: '.unrepeat/streams.db' });
  const common = { tasks, split, limit, model, train: train[arm], methods: [arm], trials: 3, concurrency };
  const report = await compare(store, { ...common, ...settings }).finally(() => store.close());
  if (report.errors > 0)
    throw new Waiting(`The arm is unfinished. Answer any requests in ${terms.batch}, and run it again.`);
  const { usage = {}, ...notes } = report.methods[0]?.learning ?? {};
  return { learningTokens: tokensIn(usage), notes: { ...notes, usage }, results: resultsOf(report.results) };
}

const arms: Record<string, (terms: Terms) => Promise<Outcome>> = {
  none: (terms) => compared(terms, 'single', {}),
  passes: (terms) => compared(terms, 'passes', { methods: ['examples'], reference: 'none' }),
  'no-model': (terms) => compared(terms, 'no-model', { methods: ['lessons-and-examples'] }),
  coaching: (terms) =>
    compared(terms, 'coaching', { reference: 'none', reflectorModel: `batch:${terms.batch}` }),
  gepa: gepaOn,
};

/** Learns, makes one attempt at each task of the split, and keeps the outcome in results/streams. */
export async function runArm(name: string, arm: string, model: Model, split = 'test'): Promise<Outcome> {
  const [stream, run] = [streams[name], arms[arm]];
  if (!stream || !run)
    throw new Error(
      `Name one of ${Object.keys(streams).join(', ')}, and one of ${Object.keys(arms).join(', ')}.`,
    );
  const folder = `results/streams/${name}`;
  mkdirSync(folder, { recursive: true });
  const limit = split === 'test' ? stream.limit : stream.limit / 2;
  const outcome = await run({ ...stream, limit, split, model, batch: `${folder}/${arm}` });
  if (split === 'test') writeFileSync(`${folder}/${arm}.json`, `${JSON.stringify(outcome)}\n`);
  return outcome;
}
