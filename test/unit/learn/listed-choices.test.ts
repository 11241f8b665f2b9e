import { expect, it } from 'vitest';
import { learnFrom, type Sketch } from './runs.js';

const mended = (at: number): Sketch => ({
  request: `Guest ${410 + at} wants something done.`,
  made: [
    [
      'move_guest',
      { guest: 410 + at, wing: 'upstairs' },
      'Error: Unknown wing "upstairs". Wings: east, north, west.',
    ],
    ['move_guest', { guest: 410 + at, wing: at % 2 ? 'east' : 'west' }],
  ],
  trajectory: { ending: 'step-limit' },
});
const stuck = (at: number): Sketch => ({ ...mended(at), made: mended(at).made.slice(0, 1), trajectory: {} });

it('narrows no list that the error gives whole, and takes no example from a run that failed', async () => {
  const { report } = await learnFrom([...[0, 1, 2, 3, 4, 5].map(mended), ...[6, 7].map(stuck)]);
  const lesson = report.lessons.find(({ text }) => text.includes('move_guest'));
  expect(lesson?.text).toContain('Wings: east, north, west');
  expect(lesson?.text).not.toMatch(/must be one of|Example/);
});
