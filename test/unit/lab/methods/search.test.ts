import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { toContext } from '../../../../src/core/context.js';
import { toScope } from '../../../../src/core/scope.js';
import { direct } from '../../../../src/lab/actors/direct.js';
import { react } from '../../../../src/lab/actors/react.js';
import { lats } from '../../../../src/lab/strategies/search/lats.js';
import { selfConsistency } from '../../../../src/lab/strategies/search/self-consistency.js';
import { thinker } from '../../../../src/lab/strategies/search/thoughts.js';
import { treeOfThoughts } from '../../../../src/lab/strategies/search/tree-of-thoughts.js';
import { scriptedModel } from '../../../../src/platform/models/scripted.js';
import { unrepeat } from '../../../support/cli.js';
import { scratch } from '../../../support/scratch.js';
import { lab } from '../compare/support.js';

const task = { input: 'Find the way.' };
const all = (request) => request.messages.map(({ text }) => text).join('\n');
const going = (to) => ({ calls: [{ name: 'go', arguments: { to } }] });

function maze(effect = 'write') {
  const made: string[] = [];
  const environment = () => {
    const path: string[] = [];
    const run = ({ to }) => made.push(to) && path.push(to) && `At ${path.join('')}`;
    return {
      tools: [{ name: 'go', description: '', parameters: {}, effect, run }],
      state: () => path.join(''),
    } as never;
  };
  return { environment, made };
}

describe('self-consistency', () => {
  it('submits the commonest answer, however it is spelled, and counts no vote that was cut off', async () => {
    const cut = { text: 'Lima', finish: 'length' } as const;
    const model = scriptedModel(['Lima', cut, cut, 'The Quito.', 'quito']);
    expect((await selfConsistency({ actor: direct({ model }) })(task, toContext())).output).toBe(
      'The Quito.',
    );
    expect(model.requests.map(({ temperature }) => temperature)).toEqual(Array(5).fill(0.7));
  });

  it('votes on what was done where there is a scene', async () => {
    const model = scriptedModel([going('L'), 'Done.', going('R'), 'There.', going('R'), 'Arrived.']);
    expect(
      (await selfConsistency({ ...maze(), actor: react({ model }), samples: 3 })(task, toContext())).state,
    ).toBe('R');
  });
});

describe('tree of thoughts', () => {
  /** Each thought is its parent's name and a letter. */
  function thinking(judge: (text: string) => string) {
    let count = 0;
    return scriptedModel((request) => {
      const text = all(request);
      if (!text.includes('Write step')) return judge(text);
      return `${[...text.matchAll(/^\d\. (\w+)$/gm)].at(-1)?.[1] ?? ''}${'ab'[count++ % 2]}`;
    });
  }
  const rating = (table: Record<string, string>) => (text: string) =>
    table[/(\w+)\n<\/steps/.exec(text)![1]!] ?? 'maybe';
  async function searched(model, options) {
    const { output, tree } = await treeOfThoughts({
      actor: (_, { advice }) => advice,
      model,
      samples: 2,
      depth: 2,
      ...options,
    })(task, toContext());
    const names = (nodes) => nodes.map(({ text }) => text).join(' ');
    return [
      output.match(/(?<=\d\. )\w+/g)!.join(' '),
      names(tree),
      names(tree!.filter(({ chosen }) => chosen)),
    ];
  }

  it('keeps the best few at each depth, so a second-best thought can win', async () => {
    const rate = rating({ a: 'Sure.', bb: 'sure' });
    expect(await searched(thinking(rate), {})).toEqual(['b bb', 'a b aa ab ba bb', 'b bb']);
    expect(await searched(thinking(rate), { breadth: 1 })).toEqual(['a aa', 'a b aa ab', 'a aa']);
  });

  it('backs out of a thought whose children are hopeless, and otherwise never opens its sibling', async () => {
    const options = { search: 'depth-first' };
    const hopeless = rating({ a: 'sure', aa: 'impossible', ab: 'impossible' });
    expect(await searched(thinking(hopeless), options)).toEqual(['b ba', 'a b aa ab ba bb', 'b ba']);
    expect(await searched(thinking(rating({ a: 'sure' })), options)).toEqual(['a aa', 'a b aa ab', 'a aa']);
  });

  it.each([
    ['1. Сложим числа: 2 + 2 = 4', 'Сложим числа: 2 + 2 = 4'],
    ['**Step 1:** 先算 总数 是 12', '先算 总数 是 12'],
    ['Step 1:\n-5 + 3 = -2\nStep 2: More', '-5 + 3 = -2'],
    ['Шаг 1: 3.5 * 2 = 7', 'Шаг 1: 3.5 * 2 = 7'],
    ['12: the sum', '12: the sum'],
    [{ text: 'It is 7.\nThen we', finish: 'length' }, 'It is 7.'],
    [{ text: 'Step 1:\nThe sum is 1', finish: 'length' }, undefined],
    [{ text: 'The sum is 1', finish: 'length' }, undefined],
  ] as const)('takes a whole thought, and only that, from %j', async (reply, thought) => {
    const think = thinker(scriptedModel([reply]), task.input, 1);
    expect((await think.propose([], toScope()))[0]).toBe(thought);
  });

  it('can choose by votes', async () => {
    expect(
      (
        await searched(
          thinking(() => 'Choice 2'),
          { scoring: 'vote', breadth: 1 },
        )
      )[0],
    ).toBe('b bb');
  });
});

describe('lats', () => {
  /** Two moves, each sampled as L and then R. */
  function walker() {
    let count = 0;
    return scriptedModel(({ messages }) =>
      messages.filter(({ role }) => role === 'tool').length < 2 ? going('LR'[count++ % 2]) : 'Arrived.',
    );
  }
  const valuer = () =>
    scriptedModel((request) =>
      all(request).includes('Write your note')
        ? 'Left was a dead end.'
        : all(request).includes('At L')
          ? '9'
          : '3',
    );

  it('follows the best values, learns from a failed path, and restores another by replay', async () => {
    const [agent, model, checked] = [walker(), valuer(), [] as unknown[]];
    const evaluator = (_, { state }) => checked.push(state) > 0 && state === 'RL';
    const { verdict, tree, steps } = await lats({
      ...maze(),
      actor: react({ model: agent }),
      model,
      evaluator,
      samples: 2,
      maxTrials: 9,
    })(task);

    expect([checked[0], checked.at(-1), new Set(checked).size, verdict.passed]).toEqual([
      'LL',
      'RL',
      checked.length,
      true,
    ]);
    expect(steps.filter(({ role }) => role === 'tool').map(({ text }) => text)).toEqual(['At R', 'At RL']);
    for (const { requests } of [agent, model]) expect(all(requests.at(-1))).toContain('Left was a dead end.');
    expect(tree!.filter(({ chosen }) => chosen).map(({ text, visits }) => [text, visits])).toEqual(
      ['go({"to":"R"})', 'go({"to":"L"})', 'Arrived.'].map((text) => [text, 0]),
    );
    expect(agent.requests.filter(({ messages }) => messages.length === 1)).toHaveLength(2);
  });

  it('samples whole answers again, with its reflections, once all have failed', async () => {
    const agent = scriptedModel((request) => (all(request).includes('dead end') ? 'right' : 'left'));
    const evaluator = ({ output }) => output === 'right';
    const { trials } = await lats({ actor: direct({ model: agent }), model: valuer(), evaluator })(task);
    expect(trials.map(({ trajectory }) => trajectory.output)).toEqual(['left', 'right']);
  });

  it('uses its reflection in the next trial of a one-step task, though older answers are untried', async () => {
    const agent = scriptedModel((request) =>
      all(request).includes('dead end') ? 'right' : `wrong ${agent.requests.length}`,
    );
    const evaluator = ({ output }) => output === 'right';
    const { trials } = await lats({ actor: direct({ model: agent }), model: valuer(), evaluator })(task);
    expect(trials.map(({ verdict }) => verdict.passed)).toEqual([false, true]);
  });

  it('falls back on an untried answer when it samples only what has failed', async () => {
    const agent = scriptedModel(['left', 'left', 'right', 'left', 'left', 'left']);
    const evaluator = ({ output }) => output === 'right';
    const { trials } = await lats({ actor: direct({ model: agent }), model: valuer(), evaluator })(task);
    expect(trials.map(({ trajectory }) => trajectory.output)).toEqual(['left', 'right']);
  });

  it('is steered by the check alone, and graded only when it has ended', async () => {
    const log: string[] = [];
    const judging = (name: string, passed: boolean) => async () => {
      log.push(name);
      return { passed, judge: 'oracle', feedback: `By the ${name}.` };
    };
    const problem = {
      task: { id: 'a', ...task },
      check: judging('check', false),
      grade: judging('grade', true),
    };
    const { run } = await lab({
      benchmark: { name: 'toy', splits: ['test'], problems: async () => [problem] },
    });
    const model = scriptedModel(() => `Answer ${model.requests.length}`);
    await run({ model, actor: 'direct', methods: ['lats'] });
    expect(log.join(' ')).toMatch(/^check check( grade)+$/);
    expect(
      model.requests
        .map(all)
        .join()
        .match(/By the \w+/g),
    ).toEqual(['By the check']);
  });

  it('refuses, before any call, what it could not restore or steer', async () => {
    const { environment, made } = maze('external');
    const parts = { actor: react({ model: walker() }), model: valuer(), evaluator: () => false };
    await expect(lats({ ...parts, environment })(task)).rejects.toThrow('go has side effects');
    await expect(
      lats({ ...parts, environment: () => ({ tools: [], user: { answer: () => 'Hi' } }) })(task),
    ).rejects.toThrow('rewound');
    await expect(lats({ ...parts, actor: () => 'Mine' })(task)).rejects.toThrow('one of our actors');
    expect(made).toEqual([]);
  });
});

it('lists every method of the family, and the manual has each', async () => {
  const family =
    'self-refine critic cove constitutional multi-agent self-consistency tree-of-thoughts lats expel godel';
  const { json } = await unrepeat(scratch(), ['methods', '--json']);
  const manual = readFileSync('docs/methods.md', 'utf8');
  expect(json.methods.map(({ name }) => name)).toEqual(expect.arrayContaining(family.split(' ')));
  expect(family.split(' ').filter((name) => !manual.includes(`\n| \`${name}\``))).toEqual([]);
});

it('starts a paid comparison whose cost cannot be foreseen, and says so', async () => {
  const line = 'compare house-rules --methods lats --limit 1 --model local --price 1,1 --max-tokens 0 --json';
  const { stderr, json } = await unrepeat(scratch(), line.split(' '));
  expect([stderr.includes('cannot be estimated'), json.total]).toEqual([true, 1]);
});
