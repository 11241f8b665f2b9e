import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { learnView } from '../../../src/cli/views/learn.js';
import { numbered } from '../../../src/core/trial.js';
import { compileCheck, factsAt, runCheck } from '../../../src/learn/checks/index.js';
import { learn } from '../../../src/learn/index.js';
import { isKnownError } from '../../../src/learn/stumbles/after-error.js';
import { patternOf, sharedWords } from '../../../src/learn/stumbles/error-pattern.js';
import { whatRecurs } from '../../../src/learn/stumbles/index.js';
import { literal } from '../../../src/learn/stumbles/mends/mend.js';
import { addHookFirings } from '../../../src/platform/store/hook-firings.js';
import { scratch, scratchStore } from '../../support/scratch.js';
import { traceOf } from './runs.js';

const names = ['cart', 'login', 'search'];
const ran = (command, output = 'ok') => ['Bash', { command }, output];
const failed = (command, output) => ran(command, `Exit code 1\n${output}`);

function logOf(request, made, format = 'claude-code', at?: string) {
  const trace = traceOf({ request, made, passed: null });
  const steps = trace.trajectory.steps.map((step) => ({ ...step, at }));
  return { ...trace, source: { format, id: request }, trajectory: { ...trace.trajectory, steps } };
}

async function learnFrom(made, format?: string) {
  const store = { ...(await scratchStore()), folder: scratch() };
  await store.traces.add(names.map((name) => logOf(`Mend the ${name} page`, made(name), format)));
  return { store, ...(await learn(store)) };
}

const npmThenPnpm = (name) => [
  failed(`cd ${name} && npm i`, 'bash: line 1: npm: command not found'),
  ran('ls'),
  ran(`cd ${name} && pnpm i`),
];

describe('a stumble in a shell', () => {
  it('gives a lesson with its mend, a check and its error, with no outcome', async () => {
    const { lessons, stumbles, store, ...report } = await learnFrom(npmThenPnpm);
    expect(lessons).toMatchObject([
      {
        text: 'When you would run `npm`: run `pnpm` in its place. This avoids the error "npm: command not found".',
        check: { tool: 'Bash', stopWhen: expect.stringMatching(/^runs\(args.command, 'npm'\)/) },
      },
    ]);
    expect(stumbles).toMatchObject([{ runs: 3, steps: 3, lesson: lessons[0].id }]);
    expect(isKnownError(lessons[0].afterError, 'exec_command', 'sh: 1: npm: command not found')).toBe(true);
    expect(isKnownError(lessons[0].afterError, 'Bash', 'go: command not found')).toBe(false);
    expect(isKnownError(lessons[0].afterError, 'Bash', 'pnpm: command not found')).toBe(false);
    expect(learnView({ ...report, lessons, stumbles })).toContain('In 3 runs. It wasted at least 3 steps');
    expect(await whatRecurs(store)).toMatchObject([{ id: lessons[0].id, runs: 3 }]);
  });

  const missing = (name) => failed(`check t/${name}.t`, 'check: command not found');
  const script = (name, line) =>
    `cat > ${name}.py <<EOF\nimport shop\n${line}\nshop.fetch_all("${name}")\nEOF`;
  it.each([
    ['run `ruby -m check` in its place', (name) => [missing(name), ran(`ruby -m check t/${name}.t`)]],
    ['run `box -e dev --` in its place', (name) => [missing(name), ran(`box -e dev -- t/${name}.t`)]],
    [
      'first run `gem install check`',
      (name) => [missing(name), ran('gem install check'), ran(`check t/${name}.t`)],
    ],
    [
      'first run `gem install check`',
      (name) => [missing(name), ran('gem install check'), ran(`ruby -m check t/${name}.t`)],
    ],
    [
      'When running `vc diff`: leave out `--stat`',
      (name) => [failed(`vc diff ${name} --stat`, 'unknown flag: --stat'), ran(`vc diff ${name}`)],
    ],
    [
      'run `make` with `MODE=dev`',
      (name) => [failed(`make ${name}`, 'Error: no mode is set'), ran(`MODE=dev make ${name}`)],
    ],
    [
      'put `shop.connect(…)` in the script',
      (name) => [
        ran(script(name, '')),
        failed(`python ${name}.py`, `  shop.fetch_all("${name}")\nRuntimeError: no connection is open`),
        ran(script(name, `shop.connect("${name}")`)),
        ran(`python3 ${name}.py`),
      ],
    ],
  ])('finds the mend "%s"', async (words, made) => {
    expect((await learnFrom(made)).lessons.map(({ text }) => text)).toEqual([expect.stringContaining(words)]);
  });

  it.each([
    [
      'a failing test',
      (name) => [failed('check', `Error: ${name} is wrong\n1 failed`), ran('tidy up'), ran('check')],
    ],
    ['a search with no match', (name) => [failed(`grep ${name} a`, ''), ran(`rg ${name} a`)]],
    [
      'a refusal',
      () => [ran('npm i', "The user doesn't want to proceed with this tool use."), ran('pnpm i')],
    ],
    ['force', () => [failed('vc push', 'error: the push was refused'), ran('vc push --force')]],
    ['a mend of one run', (name) => [failed('build', 'Error: no target is set'), ran(`build --${name}`)]],
    ['a password', () => [failed('build', 'Error: no key is set'), ran('PGPASSWORD=hunter2 build')]],
    ['a home folder', () => [failed('build', 'Error: no key is set'), ran('KEY=/home/ada/key build')]],
    ['a secret', () => [failed('build', 'Error: no key is set'), ran(`KEY=sk-${'a1'.repeat(20)} build`)]],
  ])('makes no lesson of %s', async (_, made) => {
    expect((await learnFrom(made)).lessons.filter(({ type }) => type === 'stumble')).toEqual([]);
  });

  it('gives errors of one kind that name different things their own mends', async () => {
    const lacking = (module) => failed('ruby app.rb', `LoadError: no module named '${module}'`);
    const { lessons } = await learnFrom((name) => [
      ...[lacking(`my_${name}`), ran(`mkdir my_${name}`), ran('ruby app.rb')],
      ...(name === 'cart' ? [] : [lacking('yaml'), ran('gem install yaml'), ran('ruby app.rb')]),
    ]);
    expect(lessons.map(({ rule }) => rule)).toEqual([
      expect.stringContaining('which you made up, first run `mkdir NAME`'),
      'first run `gem install yaml`.',
    ]);
  });

  it('gives no check where the same call also works', async () => {
    const { lessons } = await learnFrom((name) => [ran('npm i'), ...npmThenPnpm(name)]);
    expect(lessons).toMatchObject([{ type: 'stumble' }]);
    expect(lessons[0].check).toBeUndefined();
  });

  it("keeps words that are not common out, where the runs are not a developer's own", async () => {
    const { lessons, stumbles } = await learnFrom(npmThenPnpm, 'chat');
    expect(JSON.stringify([lessons, stumbles])).not.toContain('npm');
  });
});

it('tells a reply that the harness sends back, and checks the next one', async () => {
  const block = (command) => `\`\`\`bash\n${command}\n\`\`\``;
  const done = { role: 'user', text: '<returncode>0</returncode>' };
  const runs = names.map((name) => {
    const steps = numbered([
      { role: 'user', text: name },
      { role: 'assistant', text: `${block('ls')}\n${block('pwd')}` },
      { role: 'user', text: 'Give one command at a time, found 2 of them.' },
      { role: 'assistant', text: block('ls') },
      done,
    ]);
    const trajectory = { task: { input: name }, steps, output: '' };
    return { source: { format: 'mini-swe-agent' }, trajectory, verdict: { passed: true, judge: 'oracle' } };
  });
  const store = await scratchStore();
  await store.traces.add(runs);
  const [lesson] = (await learn(store)).lessons;
  expect(lesson).toMatchObject({
    always: true,
    rule: expect.stringContaining('exactly one `bash` code block'),
  });
  const fires = (reply) => runCheck(compileCheck(lesson.check), factsAt([], reply)).fired;
  expect([fires(`${block('a')}\n${block('b')}`), fires(block('a'))]).toEqual([true, false]);
});

it('learns from other runs where a guessed address should have come from', async () => {
  const people = ['kofi', 'mei', 'omar', 'ines', 'ravi'];
  const runs = people.map((name, at) =>
    logOf(
      `List the tasks of ${name}`,
      at < 3
        ? [['search_tasks', { owner: `${name}@example.com` }, '[]']]
        : [
            ['find_person', { name }, `${name}.x@firm.com`],
            ['search_tasks', { owner: `${name}.x@firm.com` }, '[1]'],
          ],
      'chat',
    ),
  );
  const store = await scratchStore();
  await store.traces.add(runs);
  expect((await learn(store)).lessons).toMatchObject([
    { rule: expect.stringContaining('up with find_person first'), check: { tool: 'search_tasks' } },
  ]);
});

it('names the tool that is there to give addresses, though no run has called it', async () => {
  const taking = (name, description, argument) => ({
    name,
    description,
    parameters: { properties: { [argument]: {} } },
  });
  const tools = [
    taking('find_user', 'Finds a user by email address.', 'email'),
    taking('find_colleague', 'Gives the email address for a name.', 'name'),
  ];
  const runs = ['kofi', 'mei', 'omar'].map((name) => {
    const run = logOf(
      `List the tasks of ${name}`,
      [['search_tasks', { owner: `${name}@example.com` }, '[]']],
      'chat',
    );
    return { ...run, trajectory: { ...run.trajectory, tools } };
  });
  const store = await scratchStore();
  await store.traces.add(runs);
  expect((await learn(store)).lessons.map(({ rule }) => rule).join()).toContain(
    'up with find_colleague first',
  );
});

it("puts its lesson in the place of one that only quotes the tool's error", async () => {
  const { lessons, types } = await learnFrom((name) => [
    ...(name === 'cart'
      ? []
      : [
          ['draw', { page: name, style: 'pie' }, 'Error: that style is not offered'],
          ['draw', { page: name, style: 'bar' }],
        ]),
    ['draw', { page: 'home', style: 'pie' }, 'Error: that style is not offered'],
  ]);
  expect(lessons.map(({ rule }) => rule)).toEqual([expect.stringContaining('give `style` as `"bar"`')]);
  expect(types.map(({ lesson }) => lesson)).toEqual([lessons[0].id]);
});

describe('learning again', () => {
  it('changes nothing, and spares a lesson that was approved or edited', async () => {
    const { store, lessons } = await learnFrom(npmThenPnpm);
    expect((await learn(store)).lessons).toMatchObject([{ change: 'none' }]);
    await store.lessons.edit(lessons[0], { rule: 'Use pnpm.', status: 'active' });
    await store.traces.add([logOf('More', npmThenPnpm('more'))]);
    expect((await learn(store)).lessons).toMatchObject([
      { rule: 'Use pnpm.', status: 'active', change: 'spared' },
    ]);
  });

  it('says whether the mistake has stopped since the approval', async () => {
    vi.useFakeTimers({ toFake: ['Date'], now: new Date('2030-01-01') });
    const { store, lessons } = await learnFrom(npmThenPnpm);
    vi.setSystemTime(new Date('2030-01-02'));
    const { id } = await store.lessons.edit(lessons[0], { status: 'active' });
    vi.useRealTimers();
    const at = '2030-01-03T00:00:00.000Z';
    const stopped = ran('npm i', `Error: [unrepeat check: lesson ${id}] Use pnpm.`);
    const later = [npmThenPnpm('a'), [stopped, ran('pnpm i')], [ran('ls')], [ran('pwd')], [['Read', {}]]];
    await store.traces.add(later.map((made, place) => logOf(`Later ${place}`, made, undefined, at)));
    addHookFirings(store.folder, [{ at, session: 'Later 1', lesson: id, version: 2, outcome: 'stopped' }]);
    const report = await learn(store);
    expect(report.sinceApproval).toMatchObject([
      {
        before: { runs: 3, mistaken: 3 },
        after: { runs: 4, mistaken: 1 },
        stopped: 1,
        overridden: 0,
        stepsSaved: 2,
      },
    ]);
    expect(learnView(report, { width: 400 })).toContain(
      'in 3 of 3 runs (100%) before its approval on 2030-01-02, and in 1 of 4',
    );
  });
});

describe('for any text', () => {
  const word = fc.oneof(
    fc.stringMatching(/^[a-z]{2,6}$/),
    fc.stringMatching(/^['"(]?[a-z0-9_/.-]{1,6}['"),:.]?$/),
  );
  it('the words of an error tell that error', () => {
    const property = fc.property(fc.array(word, { maxLength: 12 }), (words) => {
      const error = ['Error', ...words].join(' ');
      expect(isKnownError({ says: sharedWords([patternOf(error)]) }, undefined, error)).toBe(true);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it('a check reads back what was quoted', () => {
    const property = fc.property(
      fc.string({ unit: fc.constantFrom('a', "'", '"', '\\', '\n', 'é') }),
      (text) => {
        const check = compileCheck({ stopWhen: `reply == ${literal(text)}` });
        expect(runCheck(check, factsAt([], text))).toMatchObject({ fired: true });
      },
    );
    fc.assert(property, { seed: 1 });
  });
});
