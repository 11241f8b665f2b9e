import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { prune } from '../../../src/browse/upkeep/index.js';
import { advised, isAdvised, withoutAdvice } from '../../../src/core/advice.js';
import { openMemory } from '../../../src/index.js';
import { editLesson } from '../../../src/lessons/editing/own-lessons.js';
import { recallLessons } from '../../../src/lessons/recall/index.js';
import { withInserts } from '../../../src/platform/parsing/json-insert.js';
import { scratch, scratchStore } from '../../support/scratch.js';

const signFirst =
  'first call sign, then call hand_key, and as soon as that has a result, reply, unless more was asked.';

const lessons = {
  limit: {
    when: 'the request is for more than $50',
    rule: 'call ask_head. Call waive_fine only in other cases.',
    condition: { moreThan: 50, unit: '$' },
    direction: 'call ask_head.',
    ruledOut: 'waive_fine',
    tools: ['waive_fine', 'ask_head'],
    cues: ['fine'],
  },
  cents: {
    when: 'calling waive_fine',
    rule: '`fee` is in cents.',
    forTool: 'waive_fine',
    tools: ['waive_fine'],
    cues: ['fine'],
  },
  globe: {
    when: 'the request mentions "globe"',
    rule: 'make no call for it. Call lend_book only in other cases.',
    condition: { mentions: ['globe'] },
    direction: 'make no call for it, and reply: I cannot do that.',
    ruledOut: 'lend_book',
    tools: ['lend_book'],
    cues: ['globe', 'borrow'],
  },
  cap: {
    when: 'the number in the request is more than 14',
    rule: 'call renew with `days` 14. It takes no more.',
    condition: { moreThan: 14 },
    direction: 'call renew with `days` 14.',
    tools: ['renew'],
    cues: ['renew'],
  },
  order: {
    when: 'the task needs hand_key',
    rule: `${signFirst} This avoids the error "unsigned"`,
    order: { first: 'sign', second: 'hand_key', anchor: 'hand_key' },
    tools: ['hand_key'],
    cues: ['key', 'desk'],
  },
  desk: { when: 'calling wipe', rule: 'write `desk` as D-1.', tools: ['wipe'], cues: ['desk'] },
};

async function library(location = ':memory:') {
  const store = await scratchStore({ location });
  for (const [id, lesson] of Object.entries(lessons))
    await store.lessons.add(id, { evidence: [], author: 'code', status: 'active', ...lesson });
  return store;
}

describe('a lesson with a condition', () => {
  it.each([
    ['Waive my $70 fine.', 'This request is for more than $50. Call ask_head.'],
    [
      'Can I borrow two globes?',
      'This request mentions "globe". Make no call for it, and reply: I cannot do that.',
    ],
    [
      'Renew card B-771 for 30 days.',
      'The number in this request is more than 14. Call renew with `days` 14.',
    ],
    ['A key for my desk, please.', `When the task needs hand_key: ${signFirst}`],
  ])('follows the request as a direction, and alone: %s', async (request, direction) => {
    const { advice } = await recallLessons(await library(), request);
    expect(advised(request, advice)).toBe(`${request}\n\n<advice>\n${direction}\n</advice>`);
  });

  it.each([
    ['Waive my $50 fine.', ['cents']],
    ['Can I borrow a novel?', []],
    ['Renew it for 7 days.', []],
  ])('is left out where the request fails it: %s', async (request, ids) => {
    expect((await recallLessons(await library(), request)).lessons.map(({ id }) => id)).toEqual(ids);
  });

  it.each([
    ['no amount', 'Waive my fine.', 'limit'],
    ['amounts on both sides', 'Waive a $20 fine and a $70 fine.', 'limit'],
    ['a number that may be an id', 'Renew loan 5521 for 7 days.', 'cap'],
    ['no sign that its tool is wanted', 'Where is the globe?', 'globe'],
  ])('is given whole where there is %s', async (_, request, id) => {
    const { advice } = await recallLessons(await library(), request);
    expect(advice).toContain(`When ${lessons[id].when}: ${lessons[id].rule}`);
    expect(advice).not.toContain('For this request');
  });

  it('is given whole once a person has edited it', async () => {
    const store = await library();
    await editLesson(store, 'limit', { rule: `${lessons.limit.rule} Be kind.` });
    const { advice } = await recallLessons(store, 'Waive my $70 fine.');
    expect(advice).toContain(lessons.limit.rule);
    expect(advice).toContain(lessons.cents.rule);
  });
});

describe('a lesson on the order of calls', () => {
  const directionsFor = async (request, store?) =>
    (await recallLessons(store ?? (await library()), request)).directions;

  it('is no direction where a lesson on another tool has as good a claim to its words', async () => {
    const { lessons: given, directions } = await recallLessons(await library(), 'Clear my desk.');
    expect([given.map(({ id }) => id).sort(), directions]).toEqual([['desk', 'order'], undefined]);
    expect((await directionsFor('Clear my desk. I need a key.')).join()).toContain(
      'When the task needs hand_key',
    );
  });

  it('is no direction where it has no cues, and shares only a word of its own wording', async () => {
    const store = await scratchStore();
    await store.lessons.add('order', {
      ...lessons.order,
      cues: [],
      evidence: [],
      author: 'code',
      status: 'active',
    });
    expect(await directionsFor('Reply to Sam.', store)).toBeUndefined();
    expect(await directionsFor('Hand me a key.', store)).toHaveLength(1);
  });
});

describe('a request of several sentences', () => {
  const directionsFor = async (request) => (await recallLessons(await library(), request)).directions;

  it('gets a list of its parts, in their order, and no order to reply between them', async () => {
    expect(await directionsFor('I need a key. Is it raining?\nCall a "cab".')).toEqual([
      'Do what each part asks before you reply.',
      '1. "I need a key." When the task needs hand_key: first call sign, then call hand_key.',
      '2. "Is it raining? Call a \\"cab\\"."',
    ]);
    expect((await directionsFor('Can I borrow a globe? Call a cab.')).slice(1)).toEqual([
      '1. "Can I borrow a globe?" This request mentions "globe". Make no call for it.',
      '2. "Call a cab."',
    ]);
  });

  it('does not have a part repeated that calls for the wrong tool', async () => {
    expect((await directionsFor('Call a cab. Waive my $70 fine.')).slice(1)).toEqual([
      '1. "Call a cab."',
      '2. This request is for more than $50. Call ask_head.',
    ]);
  });

  it('gets the direction alone where it is long', async () => {
    expect(await directionsFor(`${'It was a long day. '.repeat(30)}Waive my $70 fine.`)).toEqual([
      'This request is for more than $50. Call ask_head.',
    ]);
  });
});

describe('in a conversation', () => {
  const user = (content) => ({ role: 'user', content });
  const done = { role: 'assistant', content: 'Done.' };
  async function sent(memory, ...messages) {
    const turn = await memory.turn({ messages }, 'one');
    turn.end({ choices: [{ message: done }] });
    return withInserts({ messages }, turn.inserts).messages.map(({ content }) => content);
  }
  async function attached() {
    const location = `${scratch()}/store.db`;
    await library(location);
    return openMemory({ store: location });
  }

  it('gives a direction again for each request that needs it, and leaves the earlier bytes', async () => {
    const memory = await attached();
    const [first] = await sent(memory, user('Waive my $70 fine.'));
    const later = await sent(memory, user('Waive my $70 fine.'), done, user('And the $90 fine.'));
    await memory.close();
    expect(later).toEqual([first, 'Done.', first.replace('Waive my $70', 'And the $90')]);
    expect(first).toContain('Call ask_head.');
  });

  it("stores the parts that it quotes as it does the user's message, and prunes them with the run", async () => {
    const location = `${scratch()}/store.db`;
    const store = await library(location);
    const memory = openMemory({ store: location, redact: ['emails'] });
    const [message] = await sent(memory, user('I need a key. Tell ada@okafor.test about the heron.'));
    await memory.close();
    const stored = async () => JSON.stringify(await store.conversations.find({ id: 'one' }));
    expect(message).toContain('2. "Tell ada@okafor.test');
    expect(await stored()).toMatch(/2\. .{2}Tell \[.*heron/);
    expect(await stored()).not.toContain('okafor');
    await prune(store, { trajectories: [(await store.conversations.find({ id: 'one' })).trajectory] });
    expect(await stored()).not.toContain('heron');
  });

  it('never moves a direction to another request', async () => {
    const memory = await attached();
    await sent(memory, user('Waive my $70 fine.'));
    const trimmed = await sent(memory, done, user('Thank you.'));
    await memory.close();
    expect(trimmed).toEqual(['Done.', 'Thank you.']);
  });
});

it('takes out again whatever advice it put in, on either side', () => {
  const line = fc.stringMatching(/^[a-z<>/ ]*[a-z]$/);
  const part = fc.oneof(
    line,
    line.map((text) => `For this request:\n- ${text}`),
    fc.constant('</advice>'),
  );
  fc.assert(
    fc.property(line, fc.array(part, { minLength: 1 }), (request, parts) => {
      const text = advised(request, parts.join('\n'));
      expect([isAdvised(text), withoutAdvice(text)]).toEqual([true, request]);
    }),
  );
});
