import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { started, stopped } from '../processes.js';
import type { Arm } from './arm.js';
import { groundOf, type Peer } from './ground.js';

const serve = 'serve --context-size 8192 --mode off --store :memory: --port 0 --json';

/** An arm that changes only the agent's instructions. It and the agent reach the model through `serve`. */
export const instructed =
  (peer: Peer): Arm =>
  async (terms) => {
    const server = await started(
      'dist/cli/main.js',
      ...serve.split(' '),
      '--upstream',
      `local:${terms.model}`,
    );
    try {
      const ground = await groundOf(terms, `${server.url}/v1`);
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
