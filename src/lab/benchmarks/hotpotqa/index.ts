import { isObject, type JsonObject } from '../../../core/json.js';
import { chainOfThought } from '../../actors/chain-of-thought.js';
import { react } from '../../actors/react.js';
import { textActions } from '../../actors/text-actions.js';
import { withExample } from '../../actors/worked-example.js';
import type { Answer, Benchmark, Problem } from '../benchmark.js';
import { openLibrary } from './library.js';
import { type Question, questions, textOf } from './questions.js';
import { officialMatch } from './scorer.js';

const answerForm = 'The answer is a name, a short phrase, or yes or no. It is never a sentence.';

/** Both examples are made up. */
const searching = [
  'In which country was the founder of the Marlow Press born?',
  'Thought: I need the founder of the Marlow Press.\nAction: search[Marlow Press]',
  'Observation: Marlow Press: The Marlow Press is a publisher founded in 1921 by Edith Varga.',
  'Thought: The founder is Edith Varga. I need her birthplace.\nAction: search[Edith Varga]',
  'Observation: Edith Varga: Edith Varga was a printer, born in Szeged, Hungary.',
  'Thought: She was born in Hungary.\nAction: finish[Hungary]',
];
const reading = [
  'Marlow Press: The Marlow Press is a publisher founded in 1921 by Edith Varga.\nEdith Varga: Edith Varga was a printer, born in Szeged, Hungary.\n\nQuestion: In which country was the founder of the Marlow Press born?',
  'The founder of the Marlow Press is Edith Varga. She was born in Szeged, Hungary.\nAnswer: Hungary',
];

/** Questions that take two pages to answer (Yang et al., 2018). The agent searches ten, of which eight mislead. */
export const hotpotqa: Benchmark = {
  name: 'hotpotqa',
  splits: ['test'],
  usual: { reply: 45, calls: 3, result: 100 },
  problems: async (_split, setup) =>
    (await questions(setup)).map((each) => ({
      ...problem(each, each.question),
      environment: () => openLibrary(each.passages),
    })),
  actor: (models) =>
    react({
      model: textActions(withExample(models('actor'), searching)),
      instructions: `Answer the question by searching. ${answerForm}`,
      maxActions: 6,
      maxRepeats: 2,
      maxTokens: 150,
    }),
  recorded,
};

/** The same questions with the two right pages in the prompt, which leaves only the reasoning. */
export const hotpotqaGold: Benchmark = {
  name: 'hotpotqa-gold',
  splits: ['test'],
  usual: { reply: 70 },
  problems: async (_split, setup) =>
    (await questions(setup)).map((each) => {
      const gold = each.passages.filter(({ title }) => each.gold.includes(title));
      const pages = gold.map((passage) => `${passage.title}: ${textOf(passage)}`);
      return problem(each, `${pages.join('\n')}\n\nQuestion: ${each.question}`);
    }),
  actor: (models) =>
    chainOfThought({
      model: withExample(models('actor'), reading),
      instructions: answerForm,
      maxTokens: 250,
    }),
  recorded,
};

/** The official scorer's file of predictions is one record, with every answer under its question's id. */
function recorded({ answer, sp }: JsonObject): Answer[] | undefined {
  if (!isObject(answer) || !isObject(sp)) return undefined;
  return Object.entries(answer).map(([task, output]) => ({ task, output: `${output ?? ''}` }));
}

function problem({ id, answer }: Question, input: string): Problem {
  return { task: { id, input }, check: officialMatch(answer), reference: { output: answer } };
}
