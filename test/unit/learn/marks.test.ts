import { expect, it } from 'vitest';
import { conclusionOf, originOfConclusion } from '../../../src/learn/examine/conclusion.js';
import { promptLines } from '../../../src/learn/write/prompt-line.js';
import { withoutClosingMarks } from '../../../src/platform/language/marks.js';

const runOf = (role: string, ...texts: string[]) =>
  ({
    task: { input: 'Where?' },
    output: '',
    steps: texts.map((text, index) => ({ index, role, text })),
  }) as never;

it.each(['Москва', '北京', '-5', '$12', '.5', 'Évian'])('reads the final answer %s whole', (answer) =>
  expect(conclusionOf(runOf('assistant', `**Final answer:** ${answer}`))).toBe(answer),
);

it('traces a name in any script to the step that first gave it', () => {
  const run = runOf('assistant', 'Надо подумать.', 'Наверное, это Казань.', 'Final answer: Казань');
  expect(originOfConclusion(run)?.index).toBe(1);
});

it("quotes a prompt's line in any script, less its bullet", () => {
  const run = runOf('system', '- Никогда не отменяй заказ.\n* $50 is the limit.');
  expect(
    promptLines({ cases: [{ run }], common: { privateIn: () => [] } } as never).map(({ text }) => text),
  ).toEqual(['Никогда не отменяй заказ.', '$50 is the limit.']);
});

it('drops closing marks, and no letter', () =>
  expect(['отменён.', 'café!', 'हिंदी।'].map(withoutClosingMarks)).toEqual(['отменён', 'café', 'हिंदी']));
