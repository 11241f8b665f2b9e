// The embedded model under `run`, with its journal, caps, tools and grammar, beside a bare node-llama-cpp loop that
// reads the same prompts and writes as many tokens, on the same file and threads.
// Usage, on an idle machine: npx tsx bench/embedded.ts [model = smollm2-1.7b] [rounds = 3]
// The figure in docs/results.md is for four house-rules tasks with smollm2-1.7b, on two shared cores of an AMD EPYC.
// There the two later turns read only their 44 new tokens, of 1,395.
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Usage } from '../src/core/message.js';
import type { Model, ModelRequest } from '../src/core/model.js';
import { toScope } from '../src/core/scope.js';
import { run } from '../src/lab/run/index.js';
import { sum } from '../src/platform/models/fit.js';
import { importFromEngine, type Jinja } from '../src/platform/models/local/binding.js';
import { toPrompt } from '../src/platform/models/local/conversation.js';
import { loadWeights } from '../src/platform/models/local/engine.js';
import { localModel } from '../src/platform/models/local/index.js';
import { chatMl, promptTokens } from '../src/platform/models/local/template.js';
import { findWeights } from '../src/platform/models/local/weights.js';
import { openStore } from '../src/platform/store/open-store.js';

const [name = 'smollm2-1.7b', rounds = '3'] = process.argv.slice(2);
const settings = { contextSize: 2048, threads: availableParallelism() };
const folder = mkdtempSync(join(tmpdir(), 'unrepeat-bench-'));
const store = await openStore({ location: join(folder, 'store.db') });

const calls: { request: ModelRequest; usage: Required<Usage> }[] = [];
const embedded = localModel(name, settings);
const model: Model = {
  ...embedded,
  async generate(request, scope) {
    const reply = await embedded.generate(request, scope);
    calls.push({ request, usage: reply.usage as Required<Usage> });
    return reply;
  },
};

async function ours(): Promise<void> {
  calls.length = 0;
  const job = { tasks: 'house-rules', method: 'single', trials: 1, recall: 'none', limit: 4 } as const;
  await run(store, { ...job, concurrency: 1, model }, toScope());
}
await ours();

const { name: file, path } = findWeights(name);
const weights = await loadWeights(file, path);
const { Template } = await importFromEngine<Jinja>('@huggingface/jinja');
const template = new Template(weights.fileInfo.metadata.tokenizer?.chat_template ?? chatMl);
const work = calls.map(({ request, usage }) => ({
  prompt: promptTokens(toPrompt(request).turns, (values) => template.render(values), weights),
  written: usage.outputTokens,
}));
const sequence = (await weights.createContext({ ...settings, flashAttention: false })).getSequence();

/** What it writes is thrown away, and it is fed the reply that we got, so it never reads a token twice. */
async function bare(): Promise<void> {
  weights.llama.maxThreads = 0;
  for (const [at, { prompt, written }] of work.entries()) {
    const next = work[at + 1]?.prompt ?? [];
    await sequence.adaptStateToTokens(prompt.slice(0, -1), false);
    for (let token = 0; token <= written; token++) {
      const input =
        token === 0 ? prompt.slice(sequence.nextTokenIndex) : [next[prompt.length + token - 1] ?? 10];
      for await (const _ of sequence.evaluate(input, { yieldEogToken: true })) break;
    }
  }
}
await bare();

async function seconds(side: () => Promise<void>): Promise<number> {
  const start = performance.now();
  await side();
  return (performance.now() - start) / 1000;
}

const times = { ours: [] as number[], bare: [] as number[] };
for (let round = 0; round < Number(rounds); round++) {
  times.ours.push(await seconds(ours));
  times.bare.push(await seconds(bare));
}
const later = calls.flatMap(({ request, usage }, at) => {
  const before = calls[at - 1]?.usage;
  if (!before || request.messages.at(-1)?.role !== 'tool') return [];
  return {
    read: usage.inputTokens - usage.cachedTokens,
    added: usage.inputTokens - before.inputTokens - before.outputTokens,
    whole: usage.inputTokens,
  };
});
const total = (key: 'read' | 'added' | 'whole'): number => sum(later.map((turn) => turn[key]));
console.log(
  times,
  `\n${calls.length} calls a round, at ${(sum(times.bare) / sum(times.ours)).toFixed(2)} of the bare speed (target: 0.90).`,
);
console.log(
  `${later.length} later turns read ${total('read')} tokens, of ${total('added')} new and ${total('whole')} in all.`,
);
await store.close();
rmSync(folder, { recursive: true });
