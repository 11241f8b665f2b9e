import { describe, expect, it } from 'vitest';
import { learnFrom, type Made, passing, type Sketch } from './runs.js';

const post = (thing: string): Made => ['post_parcel', { thing }];
const water = (plant: string): Made => ['water', { plant }];
const others = ['ferns', 'lawn', 'roses'].map((plant) => passing(`Water the ${plant}`, water(plant)));
const texts = async (sketches: Sketch[]) =>
  (await learnFrom([...sketches, ...others])).report.lessons.map(({ text }) => text.split('\n')[0]);

describe('a weak agent', () => {
  it('is told which tool is for what, and no tool is forbidden on a chance word', async () => {
    const mixUps = ['lamp', 'rug', 'vase'].map(
      (thing): Sketch => ({ request: `Post the ${thing}`, made: [water(thing)], right: [post(thing)] }),
    );
    expect(await texts(mixUps)).toEqual([
      'When the request mentions "post": the tool for that is post_parcel.',
    ]);

    const banned = ['Post the acid', 'Please post acid', 'Post my acid'].map((request) => ({
      request,
      made: [post('acid')],
      right: [],
    }));
    expect(await texts([...mixUps, ...banned])).toContainEqual(
      expect.stringContaining('post_parcel, unless the request mentions "acid"'),
    );
  });

  it('has one type and one lesson for not stopping, whichever tools it goes on to', async () => {
    const rambles = ['shred', 'archive'].map(
      (tool, at): Sketch => ({
        request: `Post box ${at}`,
        made: [post(`${at}`), [tool, { thing: `${at}` }]],
        right: [post(`${at}`)],
      }),
    );
    const { report } = await learnFrom([...rambles, ...others]);
    expect(report.types).toMatchObject([
      { kind: 'overrun', decisive: 2, examples: [{ step: 4 }, { step: 4 }] },
    ]);
    expect(report.lessons).toMatchObject([{ rule: expect.stringMatching(/^stop and reply/) }]);
  });

  it('has not recovered from an error by giving another wrong value', async () => {
    const made: Made[] = [['post_parcel', { thing: 'lmap' }, 'Error: no thing "lmap"'], post('rug')];
    const { report } = await learnFrom([{ request: 'Post the lamp', made, right: [post('lamp')] }]);
    expect(report.types[0]).toMatchObject({ kind: 'tool-error', decisive: 1 });
  });
});

describe('notes for people', () => {
  const bookings = (system?: string, error?: string) =>
    ['2031-05-23', '2031-12-16'].map((day): Sketch => {
      const right = day.split('-').reverse().join('.');
      return {
        request: `Book ${day}`,
        system,
        made: [['book', { date: day }, error]],
        right: [['book', { date: right }]],
      };
    });
  const lessonFrom = async (sketches: Sketch[]) => (await learnFrom(sketches)).report.lessons[0];

  it.each([
    [undefined, 'book silently accepts a wrong `date`. Have it refuse, or put the rule in its description.'],
    [
      'Error: bad date',
      'The error of book does not say what would work. Have it say so, and the agent can fix the call by itself.',
    ],
    ['Error: bad date. Use DD.MM.YYYY', undefined],
  ])('say when the fix belongs in a tool that answers %j', async (error, fix) => {
    const lesson = await lessonFrom(bookings(undefined, error));
    expect(lesson?.toolFix).toBe(fix);
    expect(lesson?.text).toMatch(/^When calling book: write `date` as DD.MM.YYYY(?!.*Have it)/s);
  });

  it.each([
    ['Dates are written DD.MM.YYYY.', 'enforces'],
    ['Give each date as YYYY-MM-DD.', 'contradicts'],
    ['Ask for the date first.', undefined],
  ])('quote the line %j of the prompt', async (line, stance) => {
    const lesson = await lessonFrom(bookings(`Be brief.\n- ${line}`));
    expect(lesson?.quote).toEqual(stance && { line, stance });
  });

  it('quote the list that a line introduces', async () => {
    const system = 'Cancel only if:\n- it is unpaid\n- it is new\n\nBe brief.';
    const lesson = await lessonFrom([{ request: 'Cancel it', system, made: [['cancel', {}]], right: [] }]);
    expect(lesson?.quote).toEqual({ line: 'Cancel only if: - it is unpaid - it is new', stance: 'enforces' });
  });
});
