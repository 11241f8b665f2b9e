import { describe, expect, it } from 'vitest';
import { numbered, type Step, type Trace } from '../../../src/core/trial.js';
import { diagnose, learn } from '../../../src/learn/index.js';
import { scratchStore } from '../../support/scratch.js';
import { type Made, type Sketch, traceOf } from './runs.js';

type Turn = Omit<Step, 'index'>;

/** The first trace's faults, each as its step, speaker, type's name and blame. */
async function faultsOf(...traces: Trace[]) {
  const store = await scratchStore();
  const [first] = await store.traces.add(traces);
  const { lessons, types } = await learn(store);
  const [diagnosis] = await store.taxonomy.diagnoses([first?.id ?? '']);
  const faults = diagnosis?.faults.map(({ type, ...fault }) => {
    const { name, blame } = types.find(({ id }) => id === type) ?? {};
    return { ...fault, name, blame };
  });
  return { faults, lessons };
}

function withTurns(sketch: Omit<Sketch, 'request'>, ...turns: Turn[]) {
  const trace = traceOf({ request: 'Lend me book 417', ...sketch });
  const steps = numbered([...trace.trajectory.steps, ...turns]);
  return { ...trace, trajectory: { ...trace.trajectory, steps } };
}

const lend: Made = ['lend', { book: 417 }];

describe('a fault that is not the agent’s is conclusive, and gives no lesson', () => {
  const asks = { made: [], right: [lend], reply: 'Shall I proceed?' };
  it.each<[string, number, Trace]>([
    ['environment', 2, withTurns({ made: [['lend', {}, 'Error: timed out']], right: [lend] })],
    [
      'provider',
      3,
      withTurns(
        { made: [], trajectory: { ending: 'crashed' } },
        { role: 'system', text: 'API Error: 529 Overloaded' },
      ),
    ],
    ['user', 3, withTurns(asks, { role: 'user', text: 'Yes, thanks. Bye.' })],
    ['user', 2, withTurns({ made: [['lend', {}, 'Error: permission for this tool was not granted']] })],
  ])('%s, at step %i', async (blame, step, trace) => {
    expect(await faultsOf(trace)).toMatchObject({ faults: [{ step, blame, conclusive: true }], lessons: [] });
  });

  it('but the agent is charged where the user said no, or its own prompt was too long', async () => {
    const declined = withTurns(asks, { role: 'user', text: 'No. Bye.' });
    const overflowed = withTurns(
      { made: [], trajectory: { ending: 'crashed' } },
      { role: 'system', text: 'API Error: 400 prompt is too long' },
    );
    expect((await faultsOf(declined)).faults).toMatchObject([{ name: 'lend was needed and left out' }]);
    expect((await faultsOf(overflowed)).faults).toMatchObject([{ name: 'The agent crashed' }]);
  });

  const trials = (said: string, right: string) =>
    [0, 1, 2].map((trial) =>
      traceOf({
        request: `I was born ${said}`,
        trial,
        made: [['join', { born: said }]],
        right: [['join', { born: right }]],
      }),
    );

  it('reference, where it wants a value that no trial saw', async () => {
    const { faults, lessons } = await faultsOf(...trials('1990-03-14', '1987-11-02'));
    expect({ faults, lessons }).toMatchObject({
      faults: [{ blame: 'reference', conclusive: true }],
      lessons: [],
    });
  });

  it('but not where that value is the given one in another order', async () => {
    const { faults } = await faultsOf(...trials('03/04/1990', '04/03/1990'));
    expect(faults).toMatchObject([{ name: 'join with the wrong `born`' }]);
  });
});

describe('runs with no tool calls', () => {
  const says = (speaker: string, text: string): Turn => ({ role: 'assistant', speaker, text });
  const shell = (text: string): Turn => ({ role: 'user', speaker: 'Shell', text });
  const code = says('Coder', '```python\nprint(fetch())\n```');
  const crash = (error: string) =>
    shell(`exit code: 1\nTraceback (most recent call last):\n  File "a.py"\n${error}`);
  const scrolls = (page: number) => says('Reader', `I scrolled down by one page. It shows part ${page}.`);
  const team = (turns: Turn[], output?: string): Trace => ({
    source: { format: 'test' },
    trajectory: {
      task: { input: 'Who built the tower?' },
      steps: numbered([says('Lead', 'Our task: Who built the tower?'), ...turns]),
      output: turns.at(-1)?.text ?? '',
    },
    verdict: { passed: false, judge: 'oracle' },
    reference: output ? { output } : undefined,
  });
  const guess = [
    says('Coder', 'Let me think.'),
    says('Reader', 'It was Ada Marsh.'),
    says('Lead', 'Final answer: Ada Marsh'),
  ];

  it.each<[string | undefined, number, string, Trace]>([
    ['Ran code that raised KeyError', 1, 'Coder', team([code, crash('KeyError: 3')])],
    [
      'Ran code that uses a name it never defined',
      1,
      'Coder',
      team([code, crash("NameError: name 'fetch' is not defined")]),
    ],
    [
      'Code lacked a package or a service',
      1,
      'Coder',
      team([code, crash("ModuleNotFoundError: No module named 'a'")]),
    ],
    ['Went on with made-up data', 1, 'Coder', team([says('Coder', 'I will use simulated search results.')])],
    [
      'Reported on a source that nothing had fetched',
      1,
      'Reader',
      team([says('Reader', 'I have checked the official website.'), code, shell('exit code: 0')]),
    ],
    ['Made the same move three turns running', 2, 'Reader', team([1, 2, 3].map(scrolls))],
    ['A site shut the agent out', 1, 'Reader', team([says('Reader', 'The page: Verify you are human.')])],
    ['Gave up', 1, 'Lead', team([says('Lead', 'We were unable to find the builder.')])],
    ['Gave another answer than the reference', 2, 'Reader', team(guess, 'Bo Reed')],
    [undefined, 2, 'Reader', team(guess)],
    [
      undefined,
      4,
      'Coder',
      team([
        code,
        crash('KeyError: 3'),
        says('Lead', 'Again.'),
        code,
        shell('exit code: 0\nBy Ada Marsh'),
        ...guess.slice(2),
      ]),
    ],
  ])('%s, at step %i by %s', async (name, step, speaker, trace) => {
    expect((await faultsOf(trace)).faults).toMatchObject([{ name, step, speaker }]);
  });

  it('counts a run with only a suspected step as unexplained, and diagnoses without writing lessons', async () => {
    const store = await scratchStore();
    await store.traces.add([team(guess), team([1, 2, 3].map(scrolls))]);
    await diagnose(store);
    expect(await store.lessons.list()).toEqual([]);
    expect(await learn(store)).toMatchObject({ failures: 2, diagnosed: 1 });
  });
});

describe('a coding agent', () => {
  const tests = (result: string): Made => ['bash', { command: 'pytest -q' }, result];

  it('is faulted for finishing on failing tests, and not for commands that differ from a passed trial’s', async () => {
    const failed = traceOf({
      request: 'Fix it',
      made: [['bash', { command: 'ls' }], tests('2 failed, 3 passed')],
    });
    const passed = traceOf({
      request: 'Fix it',
      trial: 1,
      passed: true,
      made: [tests('1 failed'), tests('5 passed')],
    });
    expect((await faultsOf(failed, passed)).faults).toMatchObject([
      { name: 'Finished with its tests failing' },
    ]);
  });
});
