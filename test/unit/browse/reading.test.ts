import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readable } from '../../../src/browse/line-breaks.js';
import { matchesIn, queryTerms } from '../../../src/browse/words.js';
import { changedLines } from '../../../web/runs/diff-lines.js';
import { argumentsOf, editsIn } from '../../../web/runs/edits.js';

const signs = { same: ' ', added: '+', removed: '-', heading: '#', around: '>' };

function shown(given) {
  const { diffs, rest } = editsIn(argumentsOf(given));
  const texts = diffs.map((lines) => lines.map(({ kind, text }) => signs[kind] + text).join('|'));
  return [rest.map(([name]) => name).join(), ...texts];
}

describe('an edit', () => {
  const patch = '*** Begin Patch\n*** Update File: a.ts\n@@\n a\n-b\n+c\n*** End Patch';
  const patched = '#Update File: a.ts| a|-b|+c';
  it.each([
    [
      { file_path: 'a', old_string: 'a\nb', new_string: 'a\nc', replace_all: true },
      ['file_path,replace_all', ' a|-b|+c'],
    ],
    [{ filePath: 'a', oldString: 'b\n', newString: '' }, ['filePath', '-b']],
    [{ path: 'a', search: 'b', replace: 'c' }, ['path', '-b|+c']],
    [
      {
        path: 'a',
        edits: [
          { oldText: 'b', newText: 'c' },
          { oldText: 'd', newText: 'e', all: true },
        ],
      },
      ['path', '-b|+c', '#all: true|-d|+e'],
    ],
    [{ command: 'create', path: 'a.txt', file_text: 'a\nb\n' }, ['command,path', '+a|+b']],
    [patch, ['', patched]],
    [{ command: ['apply_patch', patch] }, ['', `#"apply_patch"|${patched}`]],
    [{ cmd: `apply <<END\n${patch}\n- END` }, ['', `>apply <<END|${patched}|>- END`]],
    [
      { patch: '--- a/x\n+++ b/x\n@@ -1 +1 @@\n--- b\n+c\n' },
      ['', '#--- a/x|#+++ b/x|#@@ -1 +1 @@|--- b|+c'],
    ],
    [{ operation: { path: 'a', diff: '@@\n-b\n+c' } }, ['', '#path: "a"|-b|+c']],
    [{ path: 'a', diff: '<<<<<<< SEARCH\nb\n=======\nc\n>>>>>>> REPLACE\n' }, ['path', '-b|+c']],
  ])('is found in %j', (given, expected) => expect(shown(given)).toEqual(expected));

  it.each([
    { old_email: 'a', new_email: 'b' },
    { path: '/v1/notes', content: 'Hello' },
    { title: 'List', content: '- a\n+ b' },
    { search: 'a', replace: 'b' },
    { old_string: 'a', new_string: 7 },
  ])('is not found in %j', (given) => expect(shown(given)).toEqual([Object.keys(given).join()]));

  it('gives back both texts, and marks only what differs in a line', () => {
    const text = fc
      .array(fc.constantFrom('a b c', 'a d c', ''), { maxLength: 8 })
      .map((lines) => [...lines, 'z'].join('\n'));
    fc.assert(
      fc.property(text, text, (before, after) => {
        const without = (kind) =>
          changedLines(before, after).flatMap((line) => (line.kind === kind ? [] : line.text));
        expect([without('added').join('\n'), without('removed').join('\n')]).toEqual([before, after]);
      }),
    );
    expect(
      changedLines('let a = 93;', 'let a = 9300;').map(({ text, differs }) => text.slice(...differs!)),
    ).toEqual(['93', '9300']);
  });
});

it.each([
  [
    String.raw`{"out":"a\n\"b\"","id":"\"7\"","n":12345678901234567890}`,
    '{"out":"a\n"b"","id":"\\"7\\"","n":12345678901234567890}',
  ],
  [JSON.stringify({ body: JSON.stringify({ out: 'a\nb' }) }), '{"body":"{"out":"a\nb"}"}'],
  [String.raw`[1,"a\r\nb"]`, '[1,"a\nb"]'],
  [String.raw`{"cut":"a\nb`, '{"cut":"a\nb'],
  [String.raw`{"path":"C:\\new"}`, undefined],
  [String.raw`"""Doc""" print("a\n")`, undefined],
])('%s gets line breaks only where it is JSON that has them', (text, expected = text) =>
  expect(readable(text)).toBe(expected),
);

it('marks the words that a search finds, and no others', () => {
  const text = 'Cancelled get_order in a border town: 返金 ＯＲＤＥＲＳ';
  const marked = [...matchesIn(text, queryTerms('cancel order 金'))].map(({ start, end }) =>
    text.slice(start, end),
  );
  expect(marked).toEqual(['Cancelled', 'order', '金', 'ＯＲＤＥＲＳ']);
});
