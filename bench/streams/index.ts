// One arm on one benchmark, with SmolLM3-3B as the agent. Its outcome goes to results/streams/BENCHMARK/ARM.json.
// The strong model's arms read the replies in results/streams/BENCHMARK/ARM, and write there any request that has none.
// Usage: npm run build && npx tsx bench/streams/index.ts BENCHMARK ARM [split = test]
import { rate } from '../../src/cli/views/text.js';
import { localModel } from '../../src/index.js';
import { concurrency, runArm } from './arms.js';

const [benchmark = '', arm = '', split] = process.argv.slice(2);
const model = localModel('smollm3-3b', { parallel: concurrency, contextSize: 5120 });
const { results, learningTokens } = await runArm(benchmark, arm, model, split);
const passes = results.filter(({ passed }) => passed).length;
console.log(`${arm}: ${rate(passes, results.length)}, after ${learningTokens} tokens of learning.`);
