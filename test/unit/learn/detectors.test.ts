import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { actionsOf } from '../../../src/learn/examine/actions.js';
import { detectors } from '../../../src/learn/examine/detectors/index.js';
import { alike } from '../../../src/learn/examine/differences.js';
import { errorIn } from '../../../src/learn/examine/error-in.js';
import { errorTemplate } from '../../../src/learn/examine/error-template.js';
import { runOf } from '../../../src/learn/examine/run.js';
import { soundsLikeWrite } from '../../../src/learn/examine/tool-guide.js';
import { type Made, type Sketch, traceOf } from './runs.js';

const guide = [{ name: 'lend', writes: true, basis: 'declared', free: [], lenient: [] }] as const;
const lend = (book: number, result?: string): Made => ['lend', { book }, result];
const parameters = {
  required: ['book'],
  properties: { book: { type: 'integer' }, shelf: { enum: ['a', 'b'] } },
};
const tools = [{ name: 'lend', description: '', parameters }];

function seen(sketch: Omit<Sketch, 'request'>) {
  const trace = { ...traceOf({ request: 'Lend me book 417', ...sketch }), id: 'one', taskKey: 'task' };
  const run = runOf(trace, [], guide);
  return detectors.flatMap((detect) => [...detect(run)]).map(({ step, type }) => `${step} ${type.name}`);
}

describe('detectors', () => {
  it.each<[string, Omit<Sketch, 'request'>, string[]]>([
    ['nothing in a right run', { made: [lend(417)], right: [lend(417)] }, []],
    ['nothing in other reads', { made: [['get_book', {}], lend(417)], right: [lend(417)] }, []],
    [
      'nothing in a key that the reference lacks',
      { made: [['lend', { book: 417, note: 'x' }]], right: [lend(417)] },
      [],
    ],
    ['nothing in writes in another order', { made: [lend(1), lend(2)], right: [lend(2), lend(1)] }, []],
    [
      'a wrong argument, in the closest call',
      { made: [lend(3), lend(1)], right: [lend(1), lend(2)] },
      ['2 lend with the wrong `book`'],
    ],
    ['an extra write', { made: [lend(417)], right: [] }, ['2 lend when it should not be called']],
    ['a repeated write', { made: [lend(1), lend(1)], right: [lend(1)] }, ['4 lend made twice']],
    [
      'one write in place of another',
      { made: [lend(1)], right: [['reserve', {}]] },
      ['2 lend where reserve was needed'],
    ],
    [
      'a rejected write in place of another as the wrong tool',
      { made: [lend(1, 'Error: no')], right: [['reserve', {}]] },
      ['2 lend where reserve was needed'],
    ],
    ['an omission', { made: [], right: [lend(1)] }, ['2 lend was needed and left out']],
    [
      'a rejected write as an error alone',
      { made: [lend(417, 'Error: book 417 is out')], right: [] },
      ['2 lend rejected a call'],
    ],
    [
      'a skipped read',
      { made: [lend(1)], right: [['get_card', {}], lend(1)] },
      ['2 lend without get_card first'],
    ],
    [
      'an outage',
      { made: [lend(1, 'Error: upstream timed out')] },
      ['2 lend was unavailable or lacked a dependency'],
    ],
    [
      'an unknown tool',
      { made: [['borrow', {}]], trajectory: { tools } },
      ['2 Called a tool that does not exist'],
    ],
    [
      'a missing argument',
      { made: [['lend', {}]], trajectory: { tools } },
      ['2 lend against its schema: `book` must be given'],
    ],
    [
      'a wrong type',
      { made: [lend(1.5)], trajectory: { tools } },
      ['2 lend against its schema: `book` must be of type integer'],
    ],
    [
      'an invented id',
      { made: [['get_book', { book_id: 'B-999' }]] },
      ['2 get_book with an invented `book_id`'],
    ],
    ['nothing in an id that was only padded', { made: [['get_book', { book_id: 'B-00417' }]] }, []],
    ['a loop', { made: Array(4).fill(['get_book', {}]) }, ['6 get_book repeated in a loop']],
    [
      'a check that no change alters',
      { made: [['get_book', {}], lend(1), ['get_book', {}], lend(2), ['get_book', {}]] },
      ['10 get_book gave the same result whatever was tried'],
    ],
    ['a step limit', { made: [], trajectory: { ending: 'step-limit' } }, ['2 Ran out of steps']],
    [
      'an unbacked claim',
      { made: [], reply: 'I have updated it.' },
      ['2 Said that it was done, with no call behind it'],
    ],
    ['nothing in a backed claim', { made: [lend(1)], reply: 'I have updated it.' }, []],
    [
      'an unconfirmed write',
      { made: [lend(1)], system: 'Before lending, get confirmation.' },
      ['2 Made a change that the user had not confirmed'],
    ],
  ])('see %s', (_what, sketch, findings) => {
    expect(seen(sketch)).toEqual(findings);
  });
});

describe('tool errors', () => {
  it.each([
    ['Error: no such book', 'no such book'],
    ['ValueError: bad shelf', 'bad shelf'],
    ['SQL Error: no such table', 'no such table'],
    ['{"error": {"message": "no such book"}}', 'no such book'],
    ['{"ok": false, "message": "closed"}', 'closed'],
    ['Traceback (most recent call last):\n  File "a.py"\nKeyError: 3', 'KeyError: 3'],
    ['<tool_error>Error: read it first</tool_error>', 'read it first'],
    ['Took 2 s\nExit code: 1\nOutput:\nls: no such file\nbye', 'ls: no such file'],
    ['Exit code: 0\nOutput:\nno such file', undefined],
    ['{"error": "", "books": []}', undefined],
    ['{"error": null}', undefined],
    ['The Comedy of Errors: on shelf 2', undefined],
    ['Error rate is 2%', undefined],
  ])('reads %j', (result, error) => {
    expect(errorIn(result)).toBe(error);
  });

  it('believes a flag, and pairs results whose ids are lost', () => {
    const calls = ['a', 'b'].map((name) => ({ id: name, name, arguments: {} }));
    const actions = actionsOf([
      { index: 0, role: 'assistant', text: '', calls },
      { index: 1, role: 'tool', text: 'No.', result: { callId: '?', name: 'b', error: true } },
    ]);
    expect(actions.map(({ error }) => error)).toEqual([undefined, 'No.']);
  });

  it('gives one template whatever the values', () => {
    fc.assert(
      fc.property(fc.nat(), fc.stringMatching(/^[A-Z][a-z]{7,9} [A-Z][a-z]{2,9}$/), (fee, name) => {
        const error = `${name} owes $${fee.toLocaleString('en-US')}.`;
        expect(errorTemplate(error, { name: 'lend', arguments: { name } })).toBe('… owes ….');
      }),
    );
  });
});

it('holds any value alike to itself, and to itself with another key', () => {
  fc.assert(fc.property(fc.jsonValue(), (value) => alike({ value, more: 1 } as never, { value } as never)));
});

it('guesses from a name whether a tool writes', () => {
  const names = [
    'getOrder',
    'db.search',
    'transfer_to_human',
    'transfer_to_savings',
    'check_in',
    'add_to_list',
    'waive',
  ];
  expect(names.filter(soundsLikeWrite)).toEqual(['transfer_to_savings', 'check_in', 'add_to_list', 'waive']);
});
