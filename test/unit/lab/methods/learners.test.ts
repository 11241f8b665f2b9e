import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { toScope } from '../../../../src/core/scope.js';
import { applied, operationsIn } from '../../../../src/lab/expel/rules.js';
import { evolve } from '../../../../src/lab/strategies/godel/evolve.js';
import { callIn, firstProgram } from '../../../../src/lab/strategies/godel/program.js';
import { scriptedModel } from '../../../../src/platform/models/scripted.js';
import { actorModel, asked, isAdvised, isReflection, lab, questions } from '../compare/support.js';

describe('expel', () => {
  const rules = (...counts: number[]) =>
    counts.map((count, at) => ({ text: `Rule ${at + 1}`, count, evidence: [] }));
  const after = (before, reply) =>
    applied(before, operationsIn(reply, before.length), []).map(({ text, count }) => `${text} ${count}`);

  it('adds, edits, agrees and removes by votes, once for each rule and four times at most', () => {
    const reply =
      'Changes:\n- **REMOVE 1**\nAGREE 1\n2. Edit rule 2: Better\nREMOVE 9\nADD 4: New\nremove 3: Rule 3\nADD: Fifth';
    expect(after(rules(1, 2, 2), reply)).toEqual(['Better 3', 'New 2', 'Rule 3 1']);
    expect(after(rules(2), 'ADD: rule 1\nEDIT 1')).toEqual(['Rule 1 3']);
    expect(after(rules(...Array(25).fill(3)), 'REMOVE 1')).toHaveLength(24);
  });

  it('keeps a sound list whatever the reply', () => {
    const word = fc.constantFrom('ADD', 'EDIT', 'AGREE', 'REMOVE', ' 1', ' 2', '0', ':', ' x', '\n');
    fc.assert(
      fc.property(fc.array(word, { maxLength: 30, size: 'max' }), (words) => {
        const next = applied(rules(2, 1), operationsIn(words.join(''), 2), []);
        expect(
          next.every(({ text, count }, at) => text && count > 0 && count <= (next[at - 1]?.count ?? 9)),
        ).toBe(true);
      }),
    );
  });

  it('sets each failure beside a success, without reflections, and recalls rules and like successes', async () => {
    const { run } = await lab({ tasks: questions(4) });
    const model = actorModel((request) => (isAdvised(request) ? 'right' : 'wrong'));
    const reflectorModel = scriptedModel((request) =>
      isReflection(request) ? 'My secret note.' : 'ADD: Say what is true.',
    );
    const { methods } = await run({ methods: ['expel'], model, reflectorModel, train: 2 });
    const studied = reflectorModel.requests.filter((request) => !isReflection(request)).map(asked);
    expect(studied.map((text) => text.match(/<(?:failure|success)>/g)!.join(''))).toEqual([
      '<failure><success>',
      '<failure><success>',
      '<success><success>',
    ]);
    expect(studied.join()).not.toContain('secret');
    expect(methods[0]!.learning!.lessons.map(({ text }) => text)).toEqual(['Say what is true.']);
    expect(asked(model.requests.at(-1)!)).toMatch(
      /Say what is true\..*(?:<example>.*assistant: right.*){2}/s,
    );
  });

  it('stores each count, and shows the most important rules first', async () => {
    const { run, store } = await lab({ tasks: questions(4) });
    const model = actorModel((request) => (isAdvised(request) ? 'right' : 'wrong'));
    const changes = ['ADD: Guess less.\nADD: Mind the units.', 'EDIT 1: Never guess.\nAGREE 2', 'AGREE 2'];
    const reflectorModel = scriptedModel((request) => (isReflection(request) ? 'A note.' : changes.shift()!));
    const [method] = (await run({ methods: ['expel'], model, reflectorModel, train: 2 })).methods;
    const rules = await store.forAgent(method!.learning!.agent).lessons.list();
    expect(Object.fromEntries(rules.map(({ rule, importance }) => [rule, importance]))).toEqual({
      'Mind the units.': 4,
      'Never guess.': 3,
    });
    expect(asked(model.requests.at(-1)!)).toContain('- Mind the units.\n- Never guess.');
  });
});

describe('godel', () => {
  const advising = (advice: string) => firstProgram.replace("attempt('')", `attempt('${advice}')`);
  const fenced = (source: string) => `Here:\n\`\`\`js\n${source}\`\`\``;

  it('keeps every version, rolls back one that does worse, and meets the test tasks with the best', async () => {
    const { run, store } = await lab({ tasks: questions(3) });
    const model = actorModel((request) => (asked(request).includes('Be exact') ? 'right' : 'wrong'));
    const reflectorModel = scriptedModel(
      [advising('Be exact'), advising('Guess'), 'function solve( {'].map(fenced),
    );
    const [method] = (await run({ methods: ['godel'], model, reflectorModel, train: 2 })).methods;
    expect(method!.final.passed).toBe(1);
    const versions = await store.forAgent(method!.learning!.agent).lessons.versions('godel');
    expect(versions.map(({ restores, reason }) => restores ?? /\d of \d/.exec(reason!)![0])).toEqual([
      '0 of 1',
      '1 of 1',
      '0 of 1',
      2,
      '0 of 1',
      2,
    ]);
    expect(asked(reflectorModel.requests[2]!)).toContain('rolled back');
  });

  it('uses the improver that it wrote, falls back when that breaks, and never reads a validation task', async () => {
    const improving = (body: string) =>
      `function solve() { return ''; }\nfunction improve(source, report, { ask }) { ${body} }\n`;
    const broken = improving('throw new Error("Oops");');
    const model = scriptedModel([fenced(improving('return ask("Mine: " + report);')), broken, 'Last']);
    const score = async () =>
      ['Shown', 'Hidden'].map((input) => ({ input, output: '', passed: input === 'Hidden' }));
    expect((await evolve({ score, model })).map(({ source }) => source).slice(2)).toEqual([broken, 'Last']);
    expect(model.requests.map(asked).slice(1)).toEqual([
      expect.stringMatching(/^Mine.*Shown/s),
      expect.stringMatching(/^Mine.*Oops/s),
    ]);
    expect(model.requests.map(asked).join()).not.toContain('Hidden');
  });

  it.each([
    [true, [true, true]],
    [false, [true, false]],
  ])('keeps a tie only if something passed: %s', async (passed, kept) => {
    const score = async () => ['Shown', 'Hidden'].map((input) => ({ input, output: '', passed }));
    const versions = await evolve({ score, model: scriptedModel([fenced(advising('Guess'))]), rounds: 1 });
    expect(versions.map((version) => version.kept)).toEqual(kept);
  });

  it('refuses to evolve with no task to validate on', async () => {
    const model = scriptedModel([]);
    const score = async () => [{ input: 'Shown', output: '', passed: true }];
    await expect(evolve({ score, model })).rejects.toThrow('needs at least 2, and has 1');
    expect(model.requests).toEqual([]);
  });

  it('refuses an external tool and an agent with side effects, before either acts', async () => {
    let sent = 0;
    const send = { name: 'send', description: '', parameters: {}, effect: 'external', run: () => ++sent };
    const model = scriptedModel(({ messages }) =>
      messages.at(-1)!.role === 'tool' ? 'right' : { calls: [{ name: 'send', arguments: {} }] },
    );
    for (const [exports, why] of [
      [{ environment: () => ({ tools: [send] }) }, 'the tool send has side effects'],
      [{ agent: () => `${++sent}`, sideEffects: true }, 'this agent has side effects'],
    ] as const) {
      const { run } = await lab({ tasks: questions(3), ...exports });
      await expect(run({ methods: ['godel'], model, train: 2 })).rejects.toThrow(why);
    }
    expect(sent).toBe(0);
  });

  it.each([
    ['return typeof process + typeof fetch + Object.keys(powers);', { value: 'undefinedundefinedask' }],
    ['for (;;) powers.ask("More");', { error: expect.stringContaining('at most 4 calls') }],
    [
      'console.log("\\u001e" + JSON.stringify({ power: "constructor", text: "" }));',
      { error: expect.stringContaining('of ask') },
    ],
    ['return 7;', { error: 'solve must return a string.' }],
  ])('reaches only its powers with: %s', async (body, result) => {
    const source = `function solve(powers) { ${body} } function improve() {}`;
    expect(await callIn(source, 'solve', [], { ask: async () => 'Yes' }, toScope())).toEqual(result);
  });
});

describe.each([
  'self-refine',
  'critic',
  'cove',
  'constitutional',
  'multi-agent',
  'panel-reflexion',
  'self-consistency',
  'tree-of-thoughts',
  'tree-of-thoughts-vote',
  'tree-of-thoughts-depth',
  'lats',
  'expel',
  'godel',
])('%s', (method) => {
  it('stops at a cap and at Ctrl-C, and goes on without paying for a call twice', async () => {
    const usage = { inputTokens: 10, outputTokens: 10 };
    const text = 'ADD: Is it sure?';
    const settings = { methods: [method], train: 2, concurrency: 1 };
    const start = async (onCall = (_: number) => {}) => {
      const model = scriptedModel(
        (request) => onCall(model.requests.length) ?? { text: isAdvised(request) ? 'right' : text, usage },
      );
      const { run } = await lab({ tasks: questions(3) });
      return { model, run: (more = {}, scope = {}) => run({ ...settings, model, ...more }, scope) };
    };
    const whole = await start();
    const expected = (await whole.run()).results.map(({ passed, usage }) => [passed, usage]);

    const stopping = new AbortController();
    // For a method that learns, this falls in its study.
    const late = Math.max(2, whole.model.requests.length - 3);
    const broken = await start((count) => void (count === late && stopping.abort()));
    expect([(await broken.run({ maxTokens: 5 })).errors > 0, broken.model.requests.length]).toEqual([
      true,
      0,
    ]);
    expect((await broken.run({}, { signal: stopping.signal })).errors).toBeGreaterThan(0);
    expect(broken.model.requests.length).toBeLessThan(whole.model.requests.length);
    expect((await broken.run()).results.map(({ passed, usage }) => [passed, usage])).toEqual(expected);
    expect(broken.model.requests.length).toBe(whole.model.requests.length);
  });
});
