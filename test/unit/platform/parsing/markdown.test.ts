import fc from 'fast-check';
import { expect, test } from 'vitest';
import { listItems } from '../../../../src/platform/parsing/list-items.js';
import { markdownLines } from '../../../../src/platform/parsing/markdown.js';

const heads = async (text: string) => (await listItems(text)).map(({ head }) => head);

test.each([
  '- a\n- b',
  '    * a\n    * b',
  'Ours:\n3. a\n4) b',
  '• a\n• b',
  '- [ ] a\n- [x] b',
  '> - a\n> - b',
  '1. Group\n1.1 a\n1.2 b',
  '## a ##\n## b ##',
  'a\n---\nb\n---',
  'Ours\n====\na\nb',
  '---\ntitle: Ours\n---\na\nb',
  '- a\n<!--\n- c\n-->\n- b',
])('finds the items of %j', async (text) => expect(await heads(text)).toEqual(['a', 'b']));

test.each(['> 5 items need a manager', '# of items is capped', '1. comes first', '[note]: keep', 'a <!-- b'])(
  'keeps %j whole after a bullet',
  async (text) => expect(await heads(`- ${text}\n- b`)).toEqual([text, 'b']),
);

test('no line loses its words or its number', async () => {
  const mark = fc.constantFrom('', '- ', '  * ', '2. ', '## ', '> ', '> - ', '\t', '[x]: ', '```', '<div>');
  const property = fc.asyncProperty(fc.array(mark), async (marks) => {
    const lines = await markdownLines(marks.map((one, at) => `${one}word${at + 1}`).join('\n'));
    expect(lines.map(({ line, text }) => text.endsWith(`word${line}`))).toEqual(marks.map(() => true));
  });
  await fc.assert(property, { seed: 1 });
});
