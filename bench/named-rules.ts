// How often a trained reflector names the house rule that a new failure broke, beside three baselines.
// A type stands for the rule that most of its training failures broke. No namer sees that record.
// Usage: npx tsx bench/named-rules.ts REFLECTOR_FOLDER TRAINING_RUNS HELD_OUT_RUNS
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { rate } from '../src/cli/views/text.js';
import { toScope } from '../src/core/scope.js';
import { prevailingFaults } from '../src/core/taxonomy.js';
import type { Trace } from '../src/core/trial.js';
import { seenInTraining } from '../src/lab/run/trained.js';
import { reflectionIn, reflectorPrompt, replyRoom } from '../src/lab/strategies/trained-reflector.js';
import type { Example } from '../src/lab/train/recipe.js';
import { engineBaseOf, findReflector, modelOf } from '../src/lab/train/reflectors.js';
import { typeByBase, typeByTrained } from '../src/lab/train/scores.js';
import { learn } from '../src/learn/index.js';
import { localModel } from '../src/platform/models/local/index.js';
import { bagOfWords } from './bag-of-words.js';
import { storeOf, tracesIn } from './stores.js';

type Prompt = Example['prompt'];
type Turns = { content: string }[];

const [folder = '', trainingRuns = '', heldOutRuns = ''] = process.argv.slice(2);
const reflector = findReflector('.', folder);
const { settings } = reflector.card;
const brokenIn = ({ hidden }: Trace): string[] => (hidden as { broken: string[] }).broken;
const commonest = (items: readonly string[]): string | undefined => {
  const count = (item: string): number => items.filter((other) => other === item).length;
  return items.toSorted((a, b) => count(b) - count(a))[0];
};

async function rulesOfTypes(traces: readonly Trace[]): Promise<Map<string | undefined, string | undefined>> {
  const { store, ids } = await storeOf(traces);
  const { types } = await learn(store);
  const broken = new Map(types.map(({ id }) => [id, [] as string[]]));
  for (const [at, trace] of traces.entries()) {
    const [decisive] = prevailingFaults(await store.taxonomy.diagnoses(ids.slice(at, at + 1)));
    const rules = brokenIn(trace);
    if (trace.verdict?.passed === false)
      broken.get(decisive?.type ?? '')?.push(...(rules.length > 0 ? rules : ['none']));
  }
  await store.close();
  return new Map(types.map(({ id, name }) => [name, commonest(broken.get(id) ?? [])]));
}

const rows = readFileSync(join(folder, 'data/train.jsonl'), 'utf8')
  .trim()
  .split('\n')
  .map((line) => {
    const { prompt, completion } = JSON.parse(line) as { prompt: Turns; completion: Turns };
    return {
      text: prompt.at(-1)?.content ?? '',
      label: reflectionIn(completion[0]?.content ?? '').type ?? '',
    };
  });
const labels = rows.map(({ label }) => label);
const [byWords, usual, scope] = [bagOfWords(rows), commonest(labels), toScope()];
const base = localModel(engineBaseOf(settings), { contextSize: settings.maxLength + 2200 });
const trained = modelOf(reflector);
const namers: Record<string, (prompt: Prompt) => Promise<string | undefined> | string | undefined> = {
  'trained reflector': (prompt) => typeByTrained(trained, { prompt }, scope),
  'base, given the list of types': (prompt) => typeByBase(base, { prompt }, [...new Set(labels)], scope),
  'commonest type': () => usual,
  'bag of words': (prompt) => byWords(prompt.at(-1)?.text ?? ''),
};

const ruleOf = await rulesOfTypes(await tracesIn(trainingRuns));
const failures = (await tracesIn(heldOutRuns)).filter(
  ({ verdict, source }) => verdict?.passed === false && source.trial === 1,
);
const seen = seenInTraining(
  new Map([['samule', reflector]]),
  failures.map(({ trajectory }) => trajectory.task),
);
if (seen) throw new Error(seen);
const breaking = failures.filter((trace) => brokenIn(trace).length > 0);
console.log(`${failures.length} failures, of which ${breaking.length} broke a rule. ${rows.length} rows.`);
for (const [name, namer] of Object.entries(namers)) {
  const right = await Promise.all(
    breaking.map(async (trace) => {
      const room = settings.maxLength - replyRoom(settings.maxLength);
      const type = await namer(reflectorPrompt(trace, room));
      return brokenIn(trace).includes(ruleOf.get(type) ?? '');
    }),
  );
  console.log(`${name}: ${rate(right.filter(Boolean).length, right.length)}`);
}
