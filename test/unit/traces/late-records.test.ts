import { expect, test } from 'vitest';
import { RecordReader } from '../../../src/traces/record-reader.js';

test('a record that comes after its trace was taken as complete is reported', () => {
  const reader = new RecordReader();
  const said = ['a', 'b', 'c', 'a'].map((conversation_id) => ({
    conversation_id,
    role: 'user',
    content: 'Hi',
  }));
  const read = said.flatMap((value, at) => [
    ...reader.read('log', { value, line: at + 1, size: 2e7, array: 0 }),
  ]);
  expect(read.filter((one) => 'reason' in one)).toMatchObject([
    { line: 4, reason: expect.stringMatching(/trace a was read without/) },
  ]);
});
