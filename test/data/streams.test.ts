import { expect, it } from 'vitest';
import { benchmark as banking } from '../../bench/streams/banking77.js';
import { bytesOf } from '../../bench/streams/data.js';
import { benchmark as geoquery } from '../../bench/streams/geoquery.js';
import { domains, problemsOf } from '../../bench/streams/workbench/index.js';
import { parseJson } from '../../src/platform/parsing/json-text.js';

it.each(domains)("gives WorkBench's recorded verdicts and results in %s", async (domain) => {
  const problems = problemsOf(domain);
  const lines = ['own', 'all'].flatMap((tools) =>
    `${bytesOf(`workbench/runs/${domain}.${tools}-tools.jsonl`)}`.trim().split('\n'),
  );
  const differing = [];
  for (const { id, passed, messages } of lines.map((line) => JSON.parse(line))) {
    const { environment, check } = problems.find(({ task }) => task.id === id);
    const scene = environment();
    for (const { id: callId, function: call } of messages.flatMap(({ tool_calls }) => tool_calls ?? [])) {
      const result = scene.tools.find(({ name }) => name === call.name).run(JSON.parse(call.arguments));
      const { content } = messages.find(({ tool_call_id }) => tool_call_id === callId);
      const recorded = typeof result === 'string' ? content : parseJson(content);
      // The recordings have lost what the directory returned.
      const isKept = !call.name.startsWith('company_directory');
      if (isKept && JSON.stringify(result) !== JSON.stringify(recorded)) differing.push([id, call]);
    }
    const ending = /stopped/.test(messages.at(-1).content) ? 'step-limit' : 'finished';
    if ((await check({ ending }, { state: scene.state() })).passed !== passed)
      differing.push([id, passed, messages.at(-1).content.slice(0, 80)]);
  }
  expect(lines).toHaveLength(2 * problems.length);
  expect(differing).toEqual([]);
});

it("passes GeoQuery's own queries in any wrapping, and no other", async () => {
  const problems = await geoquery.problems('validation', {});
  const passed = async ({ check }, output) => (await check({ output })).passed;
  for (const problem of problems)
    expect(await passed(problem, `Use a select:\n\`\`\`sql\n${problem.reference.output};\n\`\`\``)).toBe(
      true,
    );
  expect(problems.length).toBeGreaterThan(40);
  const simple = problems.find(({ reference }) =>
    /^select \w+ from \w+ where \w+ = '/.test(reference.output),
  );
  const quoted = simple.reference.output.toUpperCase().replace(/^SELECT (\w+)/, 'SELECT `$1`');
  for (const output of [
    quoted,
    `${quoted}\n\nThis finds it.`,
    `Run \`${simple.reference.output}\` with care.`,
  ])
    expect(await passed(simple, output), output).toBe(true);
  for (const output of ['select 1', 'select from', 'I do not know.'])
    expect(await passed(problems[0], output)).toBe(false);
});

it("takes a Banking77 intent in any spelling, and only a reply's first", async () => {
  const problems = await banking.problems('test', {});
  const { check, reference } = problems.find(({ task }) => task.input === 'How do I locate my card?');
  const replies = ['card_arrival', 'Intent: **Card arrival**.', 'card_linking, or card_arrival', 'card'];
  const verdicts = await Promise.all(replies.map((output) => check({ output })));
  expect(verdicts.map(({ passed }) => passed)).toEqual([true, true, false, false]);
  expect([problems.length, reference]).toEqual([3080, undefined]);
});
