import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { hotel, benchmark as inHotel } from '../../src/lab/benchmarks/house-rules/hotel.js';
import { benchmark as inShop } from '../../src/lab/benchmarks/house-rules/index.js';
import { shop } from '../../src/lab/benchmarks/house-rules/shop.js';
import { namedModel } from '../../src/platform/models/named.js';
import { started, stopped } from '../processes.js';
import type { Arm } from './arm.js';
import { type Ground, groundOf, type Peer } from './ground.js';

const serve = 'serve --context-size 8192 --mode off --store :memory: --port 0 --json';

export interface Served extends Ground {
  /** Where the agent's model answers chat completions, as `local`. */
  baseUrl: string;
  /** The true ones, which no peer reads. */
  rules: string[];
}

/** An arm that changes only the agent's instructions. It and the agent reach the model through `serve`. */
export const instructed =
  (peer: Peer<Served>): Arm =>
  async (terms) => {
    const server = await started(
      'dist/cli/main.js',
      ...serve.split(' '),
      '--upstream',
      `local:${terms.model}`,
    );
    try {
      const baseUrl = `${server.url}/v1`;
      const [benchmark, { rules }] = terms.benchmark === inHotel.name ? [inHotel, hotel] : [inShop, shop];
      const model = namedModel('compatible:local', { baseUrl, contextSize: 8192, timeoutMs: 1_800_000 });
      const ground = {
        ...(await groundOf(benchmark, { model }, terms)),
        baseUrl,
        rules: rules.map(({ text }) => text),
      };
      const kept = `${terms.folder}/learned.json`;
      if (!existsSync(kept)) {
        const learned = { ...(await peer(ground)), learningTokens: terms.tokens - ground.left() };
        writeFileSync(kept, JSON.stringify(learned));
      }
      const { instructions, notes, learningTokens } = JSON.parse(readFileSync(kept, 'utf8'));
      const rollouts = await ground.attempt(ground.test, instructions);
      const results = rollouts.map(({ task, passed, tokens }) => ({ task, passed, tokens }));
      return { learningTokens, notes: { ...notes, instructions }, results };
    } finally {
      await stopped(server);
    }
  };
