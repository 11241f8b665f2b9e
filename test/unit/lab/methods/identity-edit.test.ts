import fc from 'fast-check';
import { expect, it } from 'vitest';
import { type Change, changed, reversed } from '../../../../src/lab/identity/edit.js';
import { isFragment, linesOf } from '../../../../src/lab/identity/lines.js';
import { placeOf } from '../../../../src/lab/identity/place.js';

/** Aims at the line with that index, among those with words. */
function aimed(text: string, at: number, kind: 'add' | 'replace' | 'remove', line = '- new'): Change {
  const lines = linesOf(text);
  const target = lines[at];
  const place = target && placeOf(lines, target);
  if (kind === 'add') return { after: target?.line, place, line };
  return { old: target?.line, place, line: kind === 'replace' ? line : undefined };
}

it('puts back every byte after any changes to any text, however its lines repeat', () => {
  const piece = fc.tuple(
    fc.constantFrom(
      '',
      ' ',
      '- a',
      '- a',
      '- a',
      'b',
      'b',
      '  c',
      '# d',
      '| e |',
      '```',
      '---',
      '## Lessons from past runs',
    ),
    fc.constantFrom('\n', '\n', '\r\n', '\r', '\n\n', ''),
  );
  const step = fc.tuple(
    fc.nat(),
    fc.constantFrom('add', 'replace', 'remove'),
    fc.constantFrom('- a', '- x', '- y'),
  );
  let undone = 0;
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30, size: 'max' }), fc.array(step), (pieces, steps) => {
      let text = pieces.flat().join('');
      const history: [string, Change][] = [];
      for (const [at, kind, line] of steps) {
        const next = changed(text, aimed(text, at % (linesOf(text).length + 1), kind, line));
        if (next) history.unshift([text, JSON.parse(JSON.stringify(next.made))]);
        text = next?.text ?? text;
      }
      for (const [before, made] of history) {
        expect(changed(text, reversed(made))?.text).toBe(before);
        text = before;
        undone++;
      }
    }),
    { numRuns: 2000, seed: 12 },
  );
  expect(undone).toBeGreaterThan(2000);
});

const twice = '# Me\n## Refunds\n- Ask.\n- Pay.\n## Flights\n- Ask.\n- Book.\n';

it("finds the copy that was meant, also after a person's edits", () => {
  const [add, remove] = [aimed(twice, 2, 'add'), aimed(twice, 3, 'remove')];
  const edited = (text: string) => text.replace('# Me\n', '# Me\n- Ask.\n- Smile.\n');
  expect(changed(edited(twice), add)?.text).toBe(edited(twice.replace('- Pay.', '- new\n- Pay.')));
  const next = changed(twice, remove)!;
  expect(changed(edited(next.text), reversed(next.made))?.text).toBe(edited(twice));
  expect(changed(twice, reversed(next.made))).toBeUndefined();
});

it('leaves the twin alone when a person has removed the copy that was meant', () =>
  expect(changed(twice.replace('- Ask.\n', ''), aimed(twice, 2, 'remove'))).toBeUndefined());

it.each([
  ['a wrapped sentence', '# Me\nI ask before\nI pay.@\n\nMore.\n', 1],
  ['a table', '# Me\n\n| a |\n| - |\n| b |@\n\nMore.\n', 1],
  ['an item with details', '# Me\n- Ask\nfirst.\n  - Twice.\n\n  Kindly.@\n- Pay.\n', 1],
  ['code and its lead-in', '# Me\nRun:\n\n```\na\n\n# b\n```@\n## Next\n', 1],
  ['the paragraph under a heading', '# Me\nI ask.@\n', 0],
  ['an underlined heading', 'Me\n===@\n\nNext\n----\n', 0],
])('adds after %s, and never inside', (_, marked, at) => {
  const text = marked.replace('@', '');
  expect(changed(text, aimed(text, at, 'add'))?.text).toBe(marked.replace('@', '\n- new'));
});

it.each([
  ['# Me\n\n## Never\n\n- Lie.\n', '##'],
  ['# Always\n- Ask.\n# Never\n- Lie.\n', '#'],
])('gives lines with no place a heading of their own, which goes with the last of them', (text, level) => {
  const first = changed(text, { line: '- One.' })!;
  const second = changed(first.text, { after: 'Gone', line: '- Two.' })!;
  expect(second.text).toBe(`${text}\n${level} Lessons from past runs\n\n- One.\n- Two.\n`);
  const rest = changed(second.text, reversed(first.made))!;
  expect(changed(rest.text, reversed(second.made))?.text).toBe(text);
});

it('knows which lines cannot go alone', () => {
  const lines = linesOf('# Me\nI am kind.\nI ask before\nany refund.\n- Pay\n- Go\n\n| a |\n');
  expect(lines.filter((one) => isFragment(lines, one)).map(({ line }) => line)).toEqual([
    'I ask before',
    'any refund.',
    '| a |',
  ]);
});
