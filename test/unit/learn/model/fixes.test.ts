import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { learnView } from '../../../../src/cli/views/learn.js';
import { toScope } from '../../../../src/core/scope.js';
import { diagnose, learn } from '../../../../src/learn/index.js';
import { scriptedModel } from '../../../../src/platform/models/scripted.js';
import { prove } from '../../../../src/prove/index.js';
import { scratch } from '../../../support/scratch.js';
import { traceOf } from '../runs.js';
import { fix, grouping, hotel, hotels, lesson, levelOf, reading, reviewer, storeOf } from './reviewer.js';

const fixedBy = async (change) => {
  const model = reviewer({ fix: { ...fix, ...change } });
  const report = await learn(await storeOf(hotels(3)), { model });
  return { model, report, text: learnView(report, { width: 200 }) };
};

describe('a cause', () => {
  it("gets a type and a lesson, and opens the report under the user's own id", async () => {
    const store = await storeOf([]);
    const traces = hotels(3).map(traceOf);
    await store.traces.add(
      traces.map(({ trajectory, verdict }, at) => ({
        source: { format: 'test', id: `ticket-${at}` },
        trajectory: { ...trajectory, task: { input: trajectory.task.input } },
        verdict,
      })),
    );
    const report = await learn(store, { model: reviewer() });
    expect(report.lessons).toMatchObject([
      {
        author: 'model',
        status: 'candidate',
        when: 'a guest asks for a better room',
        quote: { line: lesson.quote },
      },
    ]);
    expect(learnView(report)).toMatch(
      /What to fix first\n\n1 {2}Free upgrade +3 runs.*\n {3}100% of the failures.*\n {3}Run ticket-\d step 2: It upgraded.*\n {3}> Step 2: calls upgrade_room.*\n.*\n {3}Fix: a lesson\..*\n {3}Lesson /,
    );
  });

  it('keeps its type and its lesson from one learn to the next', async () => {
    const store = await storeOf(hotels(3));
    const first = await learn(store, { model: reviewer() });
    await store.traces.add(hotels(2, 3).map(traceOf));
    const model = reviewer({ group: grouping({ name: 'free upgrade.', definition: 'Other words.' }) });
    const second = await learn(store, { model });
    expect(model.prompts('group')).toEqual([expect.stringContaining('- Free upgrade: A gift.')]);
    expect(second.types).toMatchObject([{ id: first.types[0].id, name: 'Free upgrade', count: 5 }]);
    expect([model.prompts('fix'), second.lessons[0].version]).toEqual([[], 1]);
  });

  it('is grouped by diagnose, and taught by the learn after it', async () => {
    const store = await storeOf(hotels(3));
    const model = reviewer();
    await diagnose(store, { model });
    expect(await store.lessons.list()).toEqual([]);
    expect(await learn(store, { model })).toMatchObject({ modelCalls: 2, lessons: [{ author: 'model' }] });
  });

  it('gives each run a final reflection, which a model merges only if asked to be exhaustive', async () => {
    const finalWith = async (exhaustive) => {
      const store = await storeOf(hotels(1));
      await learn(store, { model: reviewer(), exhaustive });
      return (await store.taxonomy.diagnoses()).find(({ author }) => author === 'model');
    };
    const micro = 'Cause: It upgraded without leave.\nPlan: Ask a manager.';
    expect(await finalWith(true)).toMatchObject({
      micro,
      merged: 'You upgraded alone. Ask a manager next time.',
    });
    expect((await finalWith(false)).merged).toBe(`${lesson.when.slice(0, -1)}: ${lesson.rule}\n${micro}`);
  });

  it('has its lesson proved on newly imported runs, with no other command between', async () => {
    const store = await storeOf(hotels(3));
    await learn(store, { model: reviewer() });
    await store.traces.add(hotels(6, 3).map(traceOf));
    const reader = reviewer();
    const judge = JSON.stringify({ reason: 'It asks first.', repeats: false, verdict: 'pass' });
    const model = scriptedModel(async (request) =>
      levelOf(request)
        ? (await reader.generate(request, toScope())).text
        : request.schema
          ? judge
          : 'I will ask a manager.',
    );
    const report = await prove(store, { model });
    expect(reader.requests.map(levelOf)).toContain('group');
    expect(JSON.stringify(report)).not.toMatch(/newer runs/i);
    expect(
      model.requests.filter((request) => JSON.stringify(request).includes(lesson.rule)).length,
    ).toBeGreaterThan(0);
  });

  it('is not proved in silence where the model cannot read the new runs', async () => {
    const store = await storeOf(hotels(3));
    await learn(store, { model: reviewer() });
    await store.traces.add(hotels(6, 3).map(traceOf));
    const warnings = [];
    const emit = (event) => event.type === 'warning' && warnings.push(event.message);
    await prove(store, { model: scriptedModel(() => 'I cannot tell.') }, { emit });
    expect(warnings).toEqual([expect.stringMatching(/no cause.*stronger model/)]);
  });
});

describe('a fix', () => {
  it('may be a diff to the prompt', async () => {
    const promptChange = {
      before: 'Never upgrade a room without a manager.',
      after: 'Ask a manager before you upgrade a room.',
    };
    const { report, text } = await fixedBy({ best: 'prompt', lesson: null, promptChange });
    expect(report).toMatchObject({ lessons: [], types: [{ fix: { kind: 'prompt', prompt: promptChange } }] });
    expect(text).toContain(`   - ${promptChange.before}\n   + ${promptChange.after}`);
  });

  it('is no diff to words that the prompt lacks', async () => {
    const { report, model } = await fixedBy({
      best: 'prompt',
      promptChange: { before: 'Be kind.', after: 'Be firm.' },
    });
    expect(model.prompts('fix')[1]).toContain('does not stand in the prompt');
    expect(report.types[0].fix).toEqual({ kind: 'lesson', reason: fix.reason, runs: 3 });
  });

  it('may be a change to a tool, said once', async () => {
    const toolChange = 'Have upgrade_room refuse without a manager.';
    const { text } = await fixedBy({ best: 'tool', toolChange });
    expect(text).toContain(`Fix: change a tool. ${fix.reason}\n   In the tool: ${toolChange}\n   Lesson`);
    expect(text.split(toolChange)).toHaveLength(2);
  });

  it('may be none, which does not become a lesson', async () => {
    const { report, text } = await fixedBy({
      best: 'none',
      lesson: { ...lesson, rule: 'No room upgrade lesson is needed for a manager.' },
    });
    expect([report.lessons, text.includes('Fix: none is needed.')]).toEqual([[], true]);
  });

  it('loses whole sentences of a rule that is too long', async () => {
    const rule = `${lesson.rule} Then ${Array.from({ length: 50 }, (_, at) => `ask manager ${at} and`).join(' ')} wait.`;
    const { report } = await fixedBy({ lesson: { ...lesson, rule } });
    expect(report.lessons[0].rule).toBe(lesson.rule);
  });

  it('drops a quotation that is not in the prompt, and an example that stops inside a call', async () => {
    const { report } = await fixedBy({
      lesson: { ...lesson, quote: 'Always be kind to every guest.', example: 'ask({' },
    });
    expect(report.lessons.map(({ quote, example }) => [quote, example])).toEqual([[undefined, undefined]]);
  });
});

it('takes five rounds of a batch at most, when every answer is sent back and a run needs parts', async () => {
  const folder = scratch();
  const long = hotel(9, {
    made: Array.from({ length: 30 }, (_, at) => ['get_page', { at }, 'words '.repeat(400)]),
  });
  const store = await storeOf([...hotels(6), hotel(7, { passed: null }), long]);
  const isAgain = ({ messages }) => messages.at(-1).text.includes('An earlier answer');
  const answering = reviewer({
    read: (request) => (isAgain(request) ? reading()(request) : 'Hm.'),
    fix: (request) => (isAgain(request) ? fix : 'Hm.'),
  });
  const options = { model: `batch:${folder}`, contextSize: 8000, exhaustive: true };

  let report = await learn(store, options);
  for (let round = 1; report.waiting; round++) {
    const lines = readFileSync(join(folder, `requests-${round}.jsonl`), 'utf8')
      .trim()
      .split('\n');
    expect([report.waiting, report.stopped]).toEqual([lines.length, undefined]);
    for (const { custom_id, body } of lines.map((line) => JSON.parse(line))) {
      const messages = body.messages.map(({ role, content }) => ({ role, text: content }));
      const { text: content } = await answering.generate({ messages, maxTokens: 2000 }, toScope());
      const response = { status_code: 200, body: { choices: [{ message: { content } }] } };
      appendFileSync(join(folder, `replies-${round}.jsonl`), `${JSON.stringify({ custom_id, response })}\n`);
    }
    report = await learn(store, options);
  }
  expect(readdirSync(folder).filter((name) => name.startsWith('requests'))).toHaveLength(5);
  expect(report).toMatchObject({ diagnosed: 8, unread: 0, lessons: [{ author: 'model' }] });
});
