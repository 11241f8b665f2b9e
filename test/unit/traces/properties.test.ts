import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Store } from '../../../src/core/store.js';
import type { Trace } from '../../../src/core/trial.js';
import { jsonRecords } from '../../../src/platform/parsing/json-records.js';
import { exportTraces, importTraces } from '../../../src/traces/import.js';
import { readTraces } from '../../../src/traces/read-traces.js';
import { collect, scratchStore } from '../../support/scratch.js';
import { expectSound, mutationOf, ourFault } from '../../support/traces.js';
import { fixtures, lines } from './fixtures/index.js';
import { fileOf, readContent } from './support.js';

const awkward = fc.constantFrom(
  '',
  'Hi',
  '\0',
  '\ud800',
  '\u2028\r\n',
  '"\\',
  'NaN',
  '__proto__',
  'password=hunter22',
);
const text = fc.oneof(awkward, fc.string({ unit: 'binary', maxLength: 5 }));
const json = fc.jsonValue({ maxDepth: 2 }).map((value) => JSON.parse(JSON.stringify(value)));
const few = <T>(item: fc.Arbitrary<T>) => fc.array(item, { maxLength: 3 });
const some = <T extends object>(required: T, optional: object) =>
  fc.record({ ...required, ...optional } as never, {
    requiredKeys: Object.keys(required) as never,
    noNullPrototype: true,
  });

const step = some(
  { index: fc.nat(9), role: fc.constantFrom('system', 'user', 'assistant', 'tool'), text },
  {
    ...{ images: few(text), speaker: text, reasoning: text, at: text, injected: fc.boolean(), echo: json },
    calls: few(some({ id: text, name: text, arguments: json }, {})),
    result: some({ callId: text, name: text }, { error: fc.boolean() }),
  },
);
const trace = some(
  {
    source: some(
      { format: text },
      { collection: text, id: text, parent: text, trial: fc.nat(3), file: text },
    ),
    trajectory: some(
      { task: some({ input: text }, { id: text }), steps: few(step), output: text },
      {
        model: text,
        tags: few(text),
        usage: some({ inputTokens: fc.nat(), outputTokens: fc.nat() }, { cachedTokens: fc.nat() }),
      },
    ),
  },
  {
    verdict: some(
      { passed: fc.option(fc.boolean()), judge: fc.constantFrom('oracle', 'person') },
      { feedback: text },
    ),
    reference: some({}, { output: text, mentions: few(text) }),
    hidden: json,
  },
) as fc.Arbitrary<Trace>;

test('export then import is the identity', async () => {
  const stores = [await scratchStore(), await scratchStore()];
  const exported = async (store: Store) => (await collect(exportTraces(store))).sort();
  let run = 0;
  await fc.assert(
    fc.asyncProperty(few(trace), async (traces) => {
      const [first, second] = stores.map((store) => store.forAgent(`${run}`)) as [Store, Store];
      run++;
      await importTraces(first, traces);
      const written = await exported(first);
      const file = fileOf(written.join(''));
      await importTraces(second, readTraces(file));
      expect(await exported(second)).toEqual(written);
      expect(await importTraces(first, readTraces(file))).toMatchObject({ added: 0, updated: 0 });
    }),
    { numRuns: 60 },
  );
});

test('JSON gives the same records wherever its bytes are cut into chunks', async () => {
  const records = few(fc.dictionary(text, json, { maxKeys: 3 }));
  await fc.assert(
    fc.asyncProperty(
      records,
      fc.nat(2),
      fc.boolean(),
      fc.integer({ min: 1, max: 20 }),
      async (values, indent, array, size) => {
        const bytes = Buffer.from(
          (array ? [values] : values).map((value) => JSON.stringify(value, null, indent)).join('\n'),
        );
        const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
          bytes.subarray(at * size, (at + 1) * size),
        );
        const read = await collect(jsonRecords(Readable.from(chunks)));
        expect(JSON.stringify(read.map((record) => 'value' in record && record.value))).toBe(
          JSON.stringify(values),
        );
      },
    ),
  );
});

const samples = Object.values(fixtures).map(([records]) => records);

test('no reader breaks on a changed value', () => {
  for (const records of samples) fc.assert(fc.property(mutationOf(records), expectSound), { numRuns: 25 });
});

test('no reader breaks on changed bytes', async () => {
  const splice = fc.tuple(fc.noBias(fc.nat()), fc.nat(40), fc.constantFrom('', ...'{}[]",:\\\n\0é'));
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...samples),
      fc.boolean(),
      few(splice),
      async (records, pretty, splices) => {
        const content = splices.reduce(
          (rest, [at, length, put]) =>
            rest.slice(0, at % (rest.length + 1)) + put + rest.slice((at % (rest.length + 1)) + length),
          pretty ? JSON.stringify(records, null, 1) : lines(...records),
        );
        for (const { reason } of (await readContent(content)).skipped) expect(reason).not.toMatch(ourFault);
      },
    ),
    { numRuns: 150 },
  );
});
