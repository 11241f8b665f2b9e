import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { toScope } from '../../../../src/core/scope.js';
import { equipmentOf } from '../../../../src/lab/run/equipment.js';
import { passagesOf } from '../../../../src/lab/strategies/revise/passages.js';
import { searchTool } from '../../../../src/lab/strategies/revise/tools.js';
import { importLessons } from '../../../../src/lessons/editing/own-lessons.js';
import { scratch, scratchStore } from '../../../support/scratch.js';

function saved(name: string, content: string | Buffer, folder = scratch()): string {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

describe('--principles', () => {
  const read = async (name: string, text: string) =>
    (await equipmentOf({ tasks: '', principles: saved(name, text) })).principles;

  it.each([
    ['a.md', '\ufeff# Ours\r\n\r\n1. Be kind,\r\n   always.\r\n2. Be brief.\r\n'],
    [
      'a.md',
      '---\ntitle: Ours\n---\nOurs\n====\n<!-- Draft -->\nThese are our rules:\n\n* Be kind, always.\n* Be brief.',
    ],
    ['a.txt', 'Principles\n- Be kind, always.\n- Be brief.\n'],
    ['a.txt', 'Our principles\nBe kind, always.\nBe brief.\n'],
    ['a.txt', 'Support desk\nSpring edition\n\nBe kind, always.\nBe brief.\n'],
    ['a.txt', 'Be kind,\ralways.\r \rBe\rbrief.\r'],
    ['a.csv', 'Id;Principle\n1;Be kind, always.\n\n2;Be brief.\n'],
    ['a.csv', 'Principles\nBe kind, always.\nBe brief.\n'],
    ['a.csv', 'Support desk,\nNo,RULES\n1,"Be kind, always."\n2,Be brief.\n'],
    ['a.json', '{"Principles":["Be kind, always.",{"text":"Be brief."}]}'],
  ])('reads the same from %s as %j', async (name, text) =>
    expect(await read(name, text)).toEqual(['Be kind, always.', 'Be brief.']),
  );

  it.each([
    'Always:\n- ask\n\nNever:\n- lie\n- guess\n',
    'Always:\n- ask\nNever:\n- lie\n- guess\n',
    'Always\n- ask\n\nNever\n- lie\n- guess\n',
    'Always:\nask\n\nNever:\nlie\nguess\n',
    '# Ours\n## Always\n- ask\n## Never\n\n- lie\n- guess\n',
    '**Always**\n1. ask\n\n**Never:**\n1. lie\n2. guess\n',
    '- Always:\n  - ask\n- Never:\n  - lie\n  - guess\n',
  ])('keeps what governs an item in %j', async (text) =>
    expect(await read('a.md', text)).toEqual(['Always: ask', 'Never: lie', 'Never: guess']),
  );

  it.each([
    ['# Never\n- lie\n', ['Never: lie']],
    ['Never:\n- lie\n\nBe kind.\n', ['Never: lie', 'Be kind.']],
    ['be kind\nbe brief\n', ['be kind', 'be brief']],
    ['Be kind\n\nBe brief\n', ['Be kind', 'Be brief']],
    ['Follow the house rules\nBe brief\n', ['Follow the house rules', 'Be brief']],
    ['Be kind to\neveryone.\nIt pays.\n\nBe brief.\n', ['Be kind to everyone. It pays.', 'Be brief.']],
    ['- Be kind.\n  - Even at night.\n- Be brief.\n', ['Be kind. Even at night.', 'Be brief.']],
    ['## Tone\nBe kind.\n## Size\nBe brief.\n', ['Tone: Be kind.', 'Size: Be brief.']],
  ])('loses no word of %j', async (text, principles) => expect(await read('a.md', text)).toEqual(principles));
});

it('keeps a lead-in that forbids in imported lessons too', async () => {
  const store = await scratchStore();
  await importLessons(store, saved('a.md', '# Ours\n- Ask first.\n\n## Never\n- refund twice\n'), toScope());
  expect((await store.lessons.list()).map(({ rule }) => rule).sort()).toEqual([
    'Ask first.',
    'Never: refund twice',
  ]);
});

describe('--documents', () => {
  const found = (text: string, query: string) => searchTool([{ name: 'a', text }]).run({ query }, toScope());
  const read = (documents: string) => equipmentOf({ tasks: '', documents });

  it.each([
    ['Buses are red. ', 'The ferry takes an hour. ', 'ferry'],
    ['buses are red ', 'ferry ', 'ferry'],
    ['Buses are red. ', 'It opened in 1969. ', '1969'],
    ['公共汽车是红色的。', '渡轮需要一小时。', '渡轮'],
  ])('shows the match from the middle of a long paragraph of %j', (filler, match, query) =>
    expect(found(filler.repeat(300) + match + filler.repeat(300), query)).toContain(match.trim()),
  );

  it.each(['\n \t\n', '\r\r', '\r\n\u00a0\r\n'])('takes %j for the end of a paragraph', (gap) =>
    expect(found(`Buses are red.${gap}The ferry is slow.`, 'ferry')).toBe('a: The ferry is slow.'),
  );

  it('loses no character in cutting passages', () => {
    const piece = fc.constantFrom('word ', 'end. ', '\n', '\r\r', '渡'.repeat(150), '😀'.repeat(90));
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 200 }), (pieces) => {
        const text = pieces.join('');
        expect(passagesOf(text).join('').replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
      }),
      { seed: 12 },
    );
  });

  it.each([
    ['', 'holds no text'],
    ['\ufeff \r\n', 'holds no text'],
    ['%PDF-1.7\n', 'is not text'],
    [Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 13]), 'is not text'],
  ])('refuses %j', (content, cause) => expect(read(saved('a.txt', content))).rejects.toThrow(cause));

  it('passes over an empty file in a folder, and reads UTF-16', async () => {
    const folder = scratch();
    saved('a.md', '', folder);
    saved('b.md', Buffer.from('\ufeffFerry', 'utf16le'), folder);
    expect((await read(folder)).documents).toEqual([{ name: 'b.md', text: 'Ferry' }]);
  });
});
