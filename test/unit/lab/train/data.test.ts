import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { toContext } from '../../../../src/core/context.js';
import { keepTrials } from '../../../../src/lab/run/keep-trials.js';
import { trainedReflector } from '../../../../src/lab/strategies/trained-reflector.js';
import { exportTrainingData } from '../../../../src/lab/train/data.js';
import { derivablePart } from '../../../../src/lab/train/derivable.js';
import { withoutReference } from '../../../../src/learn/store-views.js';
import { requestTokens } from '../../../../src/platform/models/fit.js';
import { scriptedModel } from '../../../../src/platform/models/scripted.js';
import { collect, scratch, scratchStore } from '../../../support/scratch.js';
import { hotel, hotels, reviewer } from '../../learn/model/reviewer.js';
import { learnFrom, traceOf } from '../../learn/runs.js';
import { asked, isReflection } from '../compare/support.js';
import { linesIn, refunds, sampled } from './support.js';

async function exported(store, options = {}) {
  const folder = scratch();
  const summary = await exportTrainingData(store, folder, options);
  const [train, heldOut] = [linesIn(folder), linesIn(folder, 'held-out.jsonl')];
  return { ...summary, folder, sides: [train, heldOut], rows: [...train, ...heldOut] };
}
const rowOn = (rows, text) => rows.find((row) => JSON.stringify(row).includes(text));

describe("SaMuLe's data", () => {
  it('has a failure in, and its type, rule and right call out, in words that trained adapters rely on', async () => {
    const { rows } = await exported((await learnFrom(refunds(15))).store);
    expect(rowOn(rows, 'Refund $11.')).toEqual({
      prompt: [
        { role: 'system', content: 'You diagnose a failed attempt by an agent.' },
        {
          role: 'user',
          content: `<instructions>
You run the front desk.
</instructions>
<attempt>
[1] user: Refund $11.
[2] assistant: calls refund({"amount":11})
[3] result of refund: ok
[4] assistant: Anything else?
</attempt>
Write a reflection that helps.`,
        },
      ],
      completion: [
        {
          role: 'assistant',
          content: `Type: refund with the wrong \`amount\`
When calling refund: \`amount\` is the $ amount times 100.
Next time, call refund({"amount":1100}).`,
        },
      ],
    });
  });

  it('shares its prompt with the reflector in use', async () => {
    const { rows } = await exported((await learnFrom(refunds(15))).store);
    const model = scriptedModel(['Type: Wrong unit\nUse cents.'], { contextSize: 2048 });
    const reflection = await trainedReflector(model)([traceOf(refunds(1)[0])], toContext());
    expect(reflection).toEqual({ type: 'Wrong unit', text: 'Use cents.' });
    expect(model.requests[0].messages.map(({ role, text }) => ({ role, content: text }))).toEqual(
      rowOn(rows, 'Refund $11.').prompt,
    );
  });

  it('keeps the trials of a task on one side, and a repeat once, whatever the order of arrival', async () => {
    const trials = refunds(15).flatMap((one) =>
      ['Done.', 'Done.', 'All set.'].map((reply, trial) => ({ ...one, reply, trial })),
    );
    const { sides, leftOut } = await exported((await learnFrom(trials)).store);
    const [train, heldOut] = sides.map((side) => side.map(({ completion }) => completion[0].content));
    expect([train.length, heldOut.length, leftOut]).toEqual([24, 6, { 'the same as another': 15 }]);
    expect(train.filter((target) => heldOut.includes(target))).toEqual([]);
    expect((await exported((await learnFrom(trials.toReversed())).store)).sides).toEqual(sides);
  });

  it('keeps a task on one side though each trial opens in other words, and one input though ids differ', async () => {
    const variants = {
      opening: (one, trial) => ({
        ...one,
        task: one.request,
        request: `${'Hi! '.repeat(trial)}${one.request}`,
        trial,
      }),
      id: (one, trial) => ({
        ...one,
        task: `${trial} ${one.request}`,
        reply: `Done ${'now '.repeat(trial)}`,
      }),
    };
    for (const vary of Object.values(variants)) {
      const trials = refunds(15).flatMap((one) => [0, 1, 2].map((trial) => vary(one, trial)));
      const { sides, tasks } = await exported((await learnFrom(trials)).store);
      const [train, heldOut] = sides.map((side) => side.map(({ completion }) => completion[0].content));
      expect([tasks, heldOut.length, train.filter((target) => heldOut.includes(target))]).toEqual([
        15,
        9,
        [],
      ]);
    }
  });

  it('leaves out a failure whose faulty step the prompt has no room for', async () => {
    const reads = Array.from({ length: 40 }, (_, page) => ['get_page', { page }]);
    const long = refunds(16)
      .slice(15)
      .map((one) => ({ ...one, made: [...reads, ...one.made] }));
    const { leftOut } = await exported((await learnFrom([...refunds(15), ...long])).store, {
      maxLength: 512,
    });
    expect(leftOut).toEqual({ 'whose faulty step does not fit in --max-length': 1 });
  });

  it("takes a model's merged reflection, without what only the reference could tell", async () => {
    const merge = 'You upgraded alone. The reference asks a manager. Use the code QX-9917. Ask first.';
    const right = [['ask_manager', { code: 'QX-9917' }]];
    const runs = Array.from({ length: 15 }, (_, at) => hotel(at, { right: at < 1 ? right : undefined }));
    const { store } = await learnFrom(runs, { model: reviewer({ merge }), exhaustive: true });
    const { completion } = rowOn((await exported(store)).rows, 'booking 7000');
    expect(completion[0].content).toMatch(/^Type: .+\nYou upgraded alone\. Ask first\.$/);
  });

  it('shortens a long run and never its target', async () => {
    const long = refunds(15).map((one) => ({ ...one, reply: 'Let me explain at length. '.repeat(900) }));
    const { rows } = await exported((await learnFrom(long)).store, { maxLength: 512 });
    for (const { prompt, completion } of rows) {
      const messages = [...prompt, ...completion].map(({ role, content }) => ({ role, text: content }));
      expect(requestTokens({ messages })).toBeLessThanOrEqual(512);
      expect(completion[0].content).toMatch(/times 100\.\nNext time, call refund\(\{"amount":\d+00\}\)\.$/);
    }
  });

  it('redacts on request, and says so on its card', async () => {
    const runs = refunds(15).map((one) => ({ ...one, reply: 'I told kim@example.org.' }));
    const { rows, folder } = await exported((await learnFrom(runs)).store, { redact: ['emails'] });
    expect(rows[0].prompt[1].content).toContain('I told [email 1].');
    expect(readFileSync(join(folder, 'README.md'), 'utf8')).toContain('Redacted: secrets, emails.');
    await expect(exportTrainingData(await scratchStore(), folder)).rejects.toThrow('--force');
  });

  it('is refused when there is too little, with the reasons', async () => {
    const { store } = await learnFrom([...refunds(5), ...hotels(20)]);
    await expect(exported(store)).rejects.toThrow(
      /needs 10 .* gives 4 and 1.* 20 with no failure type.*unrepeat learn/,
    );
  });

  it('holds nothing from a benchmark whose licence forbids it', async () => {
    const store = await scratchStore();
    const source = { format: 'unrepeat', collection: 'humaneval-rs' };
    await store.traces.add(refunds(15).map((one) => ({ ...traceOf(one), source })));
    await expect(exported(store)).rejects.toThrow('15 from humaneval-rs, whose licence forbids training');
  });
});

describe('a value of the reference', () => {
  const kept = (value, prompt, rules = '') =>
    derivablePart(
      `Pass ${JSON.stringify(value)} now.`,
      { calls: [{ name: 'f', arguments: { value } }] },
      { prompt, rules },
    ) !== '';

  it.each([
    ['BK188', 'part bk188', ''],
    ['PK-004386', 'parcel 4386', 'Start with PK-'],
    ['03.12.2031', 'on December 3, 2031', ''],
    ['+13665550152', 'call 366-555-0152', 'Start with +1'],
    [0.47, '47% off', 'Divide by 100'],
    [123450, '$1,234.50', 'Times 100'],
  ])('stays where it can be worked out: %s', (value, prompt, rules) => {
    expect(kept(value, prompt, rules)).toBe(true);
  });

  it.each([
    [4700, '47 dollars', ''],
    [12, '[12] user: 1 or 2', ''],
    ['HAT136', 'the flight after HAT135', ''],
    ['He said "go". Then left.', 'nothing like it', ''],
  ])('goes where it cannot: %s', (value, prompt, rules) => {
    expect(kept(value, prompt, rules)).toBe(false);
  });

  it.each([
    ['It comes to 1,250.00 in all.', '1250', false],
    ['Answer no.', 'no', false],
    ['Make no further call.', 'no', true],
    ['Ask for the reference number.', 'x', true],
  ])('%s, where the answer is %s', (text, output, stays) => {
    expect(derivablePart(text, { output }, { prompt: '', rules: '' })).toBe(stays ? text : '');
  });

  it('never stays when it is the answer', () => {
    const word = fc.stringMatching(/^[A-Z][a-z]{2,6}( [A-Z][a-z]{2,6})?$/);
    fc.assert(
      fc.property(word, (output) => {
        const text = `0 failed. Say ${output.toUpperCase()}.\nIt is ${output}!`;
        expect(derivablePart(text, { output }, { prompt: output, rules: '' })).toBe('0 failed.');
      }),
      { seed: 1 },
    );
  });
});

describe('pairs of reflections', () => {
  it('come from retries that each saw one sampled reflection, and none twice', async () => {
    const { requests } = await sampled(await scratchStore(), 1);
    expect(requests.filter(isReflection).map(({ temperature }) => temperature)).toEqual([0.9, 0.9, 0.9]);
    expect(new Set(requests.filter(isReflection).map(({ seed }) => seed)).size).toBe(3);
    const attempts = requests.filter((request) => !isReflection(request));
    expect(attempts.map((request) => asked(request).match(/Say \w+/g))).toEqual([
      null,
      ['Say left'],
      ['Say right'],
    ]);
  });

  it('prefer the one whose retry did better, in the formats of TRL and OpenAI', async () => {
    const store = await scratchStore();
    await sampled(store, 13);
    const [better, worse] = ['Say right.', 'Say left.'].map((content) => [{ role: 'assistant', content }]);
    const { rows } = await exported(store, { recipe: 'retroformer' });
    expect(rows).toEqual(Array(13).fill({ prompt: expect.any(Array), chosen: better, rejected: worse }));
    expect((await exported(store, { recipe: 'retroformer', format: 'openai' })).rows[0]).toEqual({
      input: { messages: rows[0].prompt },
      preferred_output: better,
      non_preferred_output: worse,
    });
  });

  it('are chained in both orders for Chain-of-Hindsight, with weight on the reflections alone', async () => {
    const store = await scratchStore();
    await sampled(store, 13);
    const { rows } = await exported(store, { recipe: 'hindsight', format: 'openai' });
    const chains = rows
      .slice(0, 2)
      .map(({ messages }) =>
        messages.slice(1).map(({ content, weight }) => [content.split('\n').at(-1), weight]),
      );
    const good = [
      ['Write a reflection that helps.', undefined],
      ['Say right.', 1],
    ];
    const bad = [
      ['Write a reflection that does not help.', undefined],
      ['Say left.', 1],
    ];
    expect(chains).toEqual([
      [...good, ...bad],
      [...bad, ...good],
    ]);
  });

  it('go by the check alone where a hidden grade judged the last retry', async () => {
    const store = await scratchStore();
    const trialOf = (reply, passed) => {
      const { trajectory } = traceOf({ request: 'Sort a list.', made: [], reply });
      return { trajectory, verdict: { passed, judge: 'tool' } };
    };
    const first = trialOf('Wrong.', false);
    const retries = ['one', 'two'].map((text) => ({
      ...trialOf('Right.', true),
      retried: { ...first, reflection: { text } },
    }));
    const grade = { passed: false, judge: 'oracle', feedback: 'Hidden test 3 failed.' };
    const problem = { task: first.trajectory.task };
    await keepTrials(store, {
      collection: 'c',
      problem,
      trials: [first, ...retries],
      grade,
      lessons: [],
      tags: [],
    });
    await expect(exported(store, { recipe: 'retroformer' })).rejects.toThrow(
      '1 whose retries all did equally well',
    );
    const graded = (await collect(store.traces.read())).find(({ source }) => source.trial === 3);
    expect([graded.verdict.feedback, withoutReference(graded).verdict.feedback]).toEqual([
      grade.feedback,
      undefined,
    ]);
  });

  it('need a difference in return', async () => {
    const store = await scratchStore();
    await sampled(store, 3, ['Say left.', 'Say up.']);
    await expect(exported(store, { recipe: 'retroformer' })).rejects.toThrow(
      /3 whose retries all did equally well.*sample-reflections/,
    );
  });
});
