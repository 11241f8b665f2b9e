import type { Model } from '../../../core/model.js';
import { seededRandom, shuffled } from '../../../core/random.js';
import { type Scope, seedAt } from '../../../core/scope.js';
import { testsIn } from './extract.js';
import type { Exercise, Language } from './language.js';
import { afterCodeBlock } from './programmer.js';

export interface Assignment extends Exercise {
  /** What the author of the tests and the author of the code are both shown. */
  description: string;
  language: Language;
}

const mostTests = 6;

/**
 * Writes a task's suite when it is first needed, and then keeps it. Its place in the journal names no method
 * or trial. So in a comparison every method gets the same suite, and each is charged for it once.
 */
export function frozenSuite(assignment: Assignment, model: () => Model): (scope: Scope) => Promise<string[]> {
  let suite: Promise<string[]> | undefined;
  return (scope) => {
    const path = [...scope.path.filter((segment) => /^(?:repeat|task):/.test(segment)), 'tests'];
    suite ??= writeTests(assignment, model(), { ...scope, path }).catch((error: unknown) => {
      suite = undefined;
      throw error;
    });
    return suite;
  };
}

async function writeTests(assignment: Assignment, model: Model, scope: Scope): Promise<string[]> {
  const { name, description, language } = assignment;
  const text = `${description}\n\nDo not write the function. Write ${mostTests} short, varied tests of it in one code block, with no comments. Each is one line:\n${language.testForm(name)}`;
  const system = `You write unit tests in ${language.name}.`;
  const reply = await model.generate(
    {
      messages: [
        { role: 'system', text: system },
        { role: 'user', text },
      ],
      maxTokens: 400,
      stop: afterCodeBlock,
    },
    scope,
  );
  const found = testsIn(reply.text, assignment, language);
  // A test that was cut off may still parse, with half of its expected value.
  const whole = found.filter((test) => reply.finish !== 'length' || !reply.text.trimEnd().endsWith(test));

  const valid = new Set<string>();
  for (const test of shuffled(seededRandom(seedAt(scope.path, 0)), whole)) {
    if (valid.size === mostTests) break;
    const { ending } = await language.sandbox(language.dryRun(assignment, test), scope);
    if (ending === 'finished') valid.add(test);
  }
  return whole.filter((test) => valid.has(test));
}
