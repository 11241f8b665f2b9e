import { isObject, type Json } from '../../../core/json.js';
import { type Scope, within } from '../../../core/scope.js';
import { parseJson } from '../../../platform/parsing/json-text.js';
import { javascript } from '../../../platform/sandbox/javascript.js';

/** What a Gödel agent starts from. It may rewrite every character. */
export const firstProgram = `// The policy. attempt(advice) has the agent do the task, and gives its answer. ask(prompt) gives a model's reply.
function solve(task, { attempt, ask }) {
  return attempt('');
}

// The improver. It gives the next version of this whole program.
function improve(source, report, { ask }) {
  const reply = ask(
    'Here is a JavaScript program that solves tasks, and how it did.\\n\\n' + source + '\\n\\n' + report +
    '\\n\\nChange it so that it solves more of them, such as by giving attempt() useful advice. ' +
    'Keep both functions. Reply with the whole program in one code block.'
  );
  const parts = reply.split(/^\`{3}.*$/m);
  return parts[1] || reply;
}
`;

/** All that a program can reach. Each takes a text and gives one. */
export type Powers = Record<string, (text: string, scope: Scope) => Promise<string>>;

const mostCalls = 4;
const mark = '\u001e';

/**
 * Calls one of the program's functions in the sandbox, which has no way out. So when the function uses a
 * power, it is stopped, and run again from its start with the answer. A fault of the program is a result.
 */
export async function callIn(
  source: string,
  name: 'solve' | 'improve',
  inputs: readonly string[],
  powers: Powers,
  scope: Scope,
): Promise<{ value: string } | { error: string }> {
  const answers: string[] = [];
  for (;;) {
    const program = harness({ source, name, inputs, powers: Object.keys(powers), answers });
    const { output, error } = await javascript(program, { signal: scope.signal });
    const said = parseJson(output.split(mark)[1]?.split('\n')[0] ?? '');
    if (!isObject(said) || typeof said.text !== 'string')
      return { error: error ?? `${name} must return a string.` };
    if (said.power === undefined) return { value: said.text };
    const power = Object.hasOwn(powers, `${said.power}`) ? powers[`${said.power}`] : undefined;
    if (!power || answers.length >= mostCalls)
      return {
        error: `${name} may make at most ${mostCalls} calls, of ${Object.keys(powers).join(' and ')}.`,
      };
    answers.push(await power(said.text, within(scope, `call:${answers.length + 1}`)));
  }
}

const harness = (job: Record<string, Json>): string => `{
  const { source, name, inputs, powers, answers } = ${JSON.stringify(job)};
  const say = (message) => console.log(${JSON.stringify(mark)} + JSON.stringify(message));
  const using = (power) => (text = '') => {
    if (answers.length > 0) return answers.shift();
    say({ power, text: String(text) });
    throw new Error('Waiting');
  };
  const own = new Function(source + '\\nreturn { solve, improve };')();
  say({ text: own[name](...inputs, Object.fromEntries(powers.map((power) => [power, using(power)]))) });
}`;
