// How well the judge of `learn` agrees with true outcomes that it was not shown.
// Usage: npx tsx bench/judge.ts TRACES [--model local] [--limit 30] [--out FILE.json]
import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { judgeAgreement } from '../src/browse/judge-agreement.js';
import { seededRandom, shuffled } from '../src/core/random.js';
import { byModel } from '../src/learn/by-model.js';
import { diagnosing } from '../src/learn/diagnose-by-code.js';
import { learningExecutor } from '../src/learn/learning-executor.js';
import { storeOf, tracesIn } from './stores.js';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    model: { type: 'string', default: 'local' },
    limit: { type: 'string', default: '30' },
    out: { type: 'string' },
  },
});

const traces = shuffled(seededRandom(1), await tracesIn(...positionals)).slice(0, Number(options.limit));
const { store, ids } = await storeOf(traces.map(({ source, trajectory }) => ({ source, trajectory })));
const { survey } = await diagnosing(learningExecutor(store));
const { model } = options;
const work = await byModel(
  async (executor) => ({ verdicts: await executor.map('judge', ids) }),
  store,
  survey.guide,
  { model },
);
if (work?.stopped) throw new Error(work.stopped);

const runs = [];
for (const [at, { source, trajectory, verdict }] of traces.entries()) {
  const id = ids[at] as string;
  for await (const judged of store.traces.heads({ ids: [id] }))
    runs.push({
      task: trajectory.task.id,
      trial: source.trial,
      passed: verdict?.passed,
      judged: judged.verdict?.passed,
    });
  if (verdict) await store.traces.judge(id, 'grade', { ...verdict, judge: 'oracle' });
}
const [agreement] = await judgeAgreement(store, 'oracle');
const result = {
  ...agreement,
  undecided: runs.filter(({ judged }) => judged === null).length,
  trulyFailed: runs.filter(({ passed }) => passed === false).length,
};
console.log(result);
if (options.out) writeFileSync(options.out, `${JSON.stringify({ ...result, each: runs })}\n`);
await store.close();
