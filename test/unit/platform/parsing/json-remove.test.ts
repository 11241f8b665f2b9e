import fc from 'fast-check';
import { expect, it } from 'vitest';
import { withoutItems, withoutItemsInText } from '../../../../src/platform/parsing/json-remove.js';

it('removes the same items from a value and from its text, however that is laid out', () => {
  const part = fc.record({ value: fc.jsonValue({ maxDepth: 2 }), goes: fc.boolean() });
  const message = fc.record({ content: fc.array(part, { maxLength: 4 }), goes: fc.boolean() });
  fc.assert(
    fc.property(fc.array(message, { maxLength: 4 }), fc.nat(2), (messages, indent) => {
      const paths = messages.flatMap(({ content, goes }, at) =>
        goes
          ? [['messages', at]]
          : content.flatMap((one, place) => (one.goes ? [['messages', at, 'content', place]] : [])),
      );
      const left = messages
        .filter(({ goes }) => !goes)
        .map((one) => ({ ...one, content: one.content.filter(({ goes }) => !goes) }));
      const expected = JSON.stringify({ messages: left });
      const text = withoutItemsInText(JSON.stringify({ messages }, null, indent), paths);
      expect(JSON.stringify(JSON.parse(text))).toBe(expected);
      expect(JSON.stringify(withoutItems({ messages }, paths))).toBe(expected);
    }),
    { seed: 1, numRuns: 200 },
  );
});
