import { describe, expect, test } from 'vitest';
import { UsageError } from '../../../src/core/errors.js';
import { asked, chat, generation, inspectLog, lines, sorry, spans, traceId } from './fixtures/index.js';
import { fileOf, readContent } from './support.js';

const runs = (...about: object[]) => lines(...about.map((each) => ({ ...each, messages: chat })));
async function outcomes(content: string, options = {}) {
  const { traces } = await readContent(content, options);
  return traces.map(({ verdict }) => verdict?.passed);
}

test('an outcome is stated, or else unknown', async () => {
  const stated = runs(
    { passed: true },
    { outcome: 'FAIL' },
    { reward: 1 },
    { metadata: { resolved: false } },
  );
  expect(await outcomes(stated)).toEqual([true, false, true, false]);
  const unstated = runs({ status: 'completed' }, { reward: 0.5 }, { score: 1 });
  const call = lines({ messages: [asked], response: sorry, success: true });
  expect(await outcomes(unstated + call)).toEqual(Array(4).fill(undefined));
});

describe('a rule', () => {
  const scored = runs(
    { scores: { Quality: 0.9 }, grade: 'Good', safe: true, run: { steps: 3 } },
    { scores: [{ name: 'quality', value: '0.2' }], grade: 'bad', safe: 'no', run: { steps: 30 } },
    {},
  );

  test.each([
    'quality >= 0.8',
    'grade = good',
    'grade != "bad"',
    'safe',
    'run.steps<10',
    'quality > 0.1 and safe == true',
  ])('%s judges the runs that have the score', async (passIf) =>
    expect(await outcomes(scored, { passIf })).toEqual([true, false, undefined]),
  );

  test.each(['', 'quality >', 'quality > high', 'a > 1 or b > 1', '0 < a < 1'])(
    '"%s" is wrong usage',
    async (passIf) => {
      await expect(outcomes(scored, { passIf })).rejects.toBeInstanceOf(UsageError);
    },
  );

  test('that is misspelt lists the scores', async () => {
    const { warnings } = await readContent(scored, { passIf: 'qualty > 0' });
    expect(warnings).toEqual([expect.stringMatching(/3 of 3 .*Quality/)]);
  });

  test("reads Inspect's letters and Langfuse's table of scores", async () => {
    for (const passIf of ['match = I', 'match < 1'])
      expect(await outcomes(lines(inspectLog), { passIf })).toEqual([true]);
    const score = { id: 's', trace_id: 't', name: 'toxicity', value: 0.8, data_type: 'NUMERIC' };
    const content = lines(generation(1, [asked], sorry), score);
    expect(await outcomes(content)).toEqual([undefined]);
    expect(await outcomes(content, { passIf: 'toxicity < 0.5' })).toEqual([false]);
  });
});

describe('a side file', () => {
  const three = runs({ id: 7, passed: false }, { session_id: 's', run_id: 'b' }, { id: 'c' });
  const judged = (side: string | Buffer, content = three) => outcomes(content, { outcomes: fileOf(side) });

  test.each([
    'id,outcome\n7,pass\nb,fail\nc,\n',
    '\uFEFFReview of May;;\r\n;;\r\n"Trace ID";Passed;Notes\r\n7.0;TRUE;"a;\r\nb"\r\n\r\n b ;False;\r\n',
    'id, notes, outcome\n7, "a, b", pass\nb, , fail',
    'sep=;\nresult;id\n1;7\n0;b',
    Buffer.from('\uFEFFID\tVerdict\r\n7\tPassed\r\nb\tFAILED\r\n', 'utf16le'),
    lines({ id: 7, passed: true }, { id: 'b', passed: 0 }, { id: 'c', passed: null }),
  ])('prevails, however it is saved (%#)', async (side) => {
    expect(await judged(side)).toEqual([true, false, undefined]);
  });

  test('names a run by task and trial, by trace id or by file', async () => {
    const trials = lines(...[0, 1].map((trial) => ({ task_id: 4, trial, traj: chat })));
    expect(await judged('task_id,trial,outcome\n4,0,fail\n4,1,pass', trials)).toEqual([false, true]);
    expect(await judged(`id,outcome\n0x${traceId.toUpperCase()},fail`, lines(...spans))).toEqual([false]);
    expect(await judged('file,outcome\nfile,pass', runs({}))).toEqual([true]);
  });

  test('keeps the feedback, and warns of ids that match nothing', async () => {
    const side = fileOf('id,outcome,feedback\nc,fail,Wrong book\nd,pass,');
    const { traces, warnings } = await readContent(three, { outcomes: side });
    expect(traces[2]?.verdict).toEqual({ passed: false, judge: 'person', feedback: 'Wrong book' });
    expect(warnings).toEqual([expect.stringContaining('such as "d" on line 3')]);
    expect((await readContent(three, { outcomes: fileOf('') })).warnings[0]).toContain('holds no outcomes');
  });

  test.each([
    ['id,outcome\n7,maybe', 'line 2: "maybe" is not an outcome'],
    ['id,outcome\n7,pass\n7,fail', 'line 3: 7 has another outcome on line 2'],
    ['id,outcome\n,pass', 'line 2: The row has an outcome but no id'],
    ['7,pass', 'needs a header row with "id" and "outcome"'],
  ])('is refused rather than guessed at: %j', async (side, message) => {
    await expect(judged(side)).rejects.toThrow(message);
  });
});
