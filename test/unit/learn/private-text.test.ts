import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { expel } from '../../../src/lab/expel/index.js';
import { tokensIn } from '../../../src/learn/common-text/names.js';
import { learn } from '../../../src/learn/index.js';
import { lessonFormats } from '../../../src/lessons/files/formats.js';
import { scriptedModel } from '../../../src/platform/models/scripted.js';
import { scratchStore } from '../../support/scratch.js';
import { fix, grouping, hotel, lesson, reviewer } from './model/reviewer.js';
import { type Made, passing, type Sketch, traceOf } from './runs.js';

type Run = Sketch & { user?: string };

async function storeOf(runs: Run[]) {
  const store = await scratchStore();
  const traces = runs.map((run, at) => {
    const trace = traceOf({ task: `task ${at}`, ...run });
    return { ...trace, source: { ...trace.source, user: run.user } };
  });
  await store.traces.add(traces);
  return store;
}

/** All that can reach another user: each version of each lesson and type, and each export. Hashes are left out. */
async function sharedIn(store) {
  const lessons = await store.lessons.history();
  const exports = Object.values(lessonFormats).map((write) => write(lessons));
  const types = (await store.taxonomy.history()).map(({ types }) => types);
  const undated = lessons.map(({ at: _, ...rest }) => rest);
  return JSON.stringify([undated, types, exports]).replace(/\b(?=\d*[a-f])[0-9a-f]{6,16}\b/g, '');
}

async function learned(runs: Run[], options?) {
  const store = await storeOf(runs);
  const report = await learn(store, options);
  return { report, texts: report.lessons.map(({ text }) => text), shared: await sharedIn(store) };
}

const times = <T>(count: number, make: (at: number) => T): T[] =>
  Array.from({ length: count }, (_, at) => make(at));
const watering = times(6, (at) => passing(`Water bed ${at}`, ['water', { bed: at }]));

/** The agent gives dollars where the tool wants cents. */
const refund = (at: number, words: (asked: string) => string, error?: string): Run => {
  const [order, dollars] = [4100 + 37 * at, 12 + 7 * at];
  return {
    request: words(`refund $${dollars} on order ${order}`),
    made: [['refund_order', { order, amount: dollars }, error]],
    right: [['refund_order', { order, amount: dollars * 100 }]],
  };
};

describe("a tool's error", () => {
  const declined = (who: string, remedy = ''): Made => [
    'charge',
    { plan: 'gold' },
    `Error: card 4929123456781234 of ${who} (SSN 123-45-6789, diabetic) was declined.${remedy}`,
  ];

  it.each([
    [1, ' Use another card.', 'Maria Gonzalez'],
    [2, '', 'Maria Gonzalez'],
    [12, ' Use another card.', 'Maria Gonzalez'],
    [12, '', 'MARIA GONZALEZ'],
    [12, '', 'maria gonzalez'],
  ])('of one customer is not quoted after %i failures (%j, %s)', async (count, remedy, who) => {
    const runs = times(count, (at) => ({
      request: `Renew for ${at + 1} months`,
      made: [declined(who, remedy)],
    }));
    const { shared, report } = await learned([...runs, ...watering]);
    expect(report.types).toMatchObject([{ kind: 'tool-error', count }]);
    expect(shared).not.toMatch(/maria|gonzalez|4929|6789|diabetic/i);
  });

  it('that several customers meet is one type, and is quoted without them', async () => {
    const runs = ['Maria Gonzalez', 'Kofi Lindqvist', 'Ingrid Okafor'].map(
      (who, at): Run => ({
        request: `Renew for ${at + 1} months`,
        made: [['charge', {}, `Error: card 492912345678123${at} of ${who} was declined. Use another card.`]],
      }),
    );
    const { report, texts } = await learned(runs);
    expect(report.types.map(({ name }) => name)).toEqual([
      'charge rejected: card … of … was declined. Use another card.',
    ]);
    expect(texts).toEqual([expect.stringContaining('"card … of … was declined. Use another card."')]);
  });

  it('that cannot be quoted still gives each type a name of its own', async () => {
    const runs = ['biopsy pending', 'visa expired'].map(
      (error): Run => ({
        request: `Book it: ${error.length}`,
        made: [['book', {}, `Error: ${error}`]],
      }),
    );
    const names = (await learned(runs)).report.types.map(({ name }) => name);
    expect(names).toEqual(times(2, () => expect.stringMatching(/^book rejected a call \(\w{6}\)$/)));
    expect(new Set(names).size).toBe(2);
  });
});

describe('an example and its cues', () => {
  it.each([
    ['im ola nowak, 7 high st, i am divorcing', /ola|nowak|high st|divorc/i],
    ['this is WEI CHEN', /wei|chen/i],
    ['john smith here, my wife left me', /john|smith|wife/i],
    ['hi its mark brown', /mark|brown/i],
    ['山田太郎です。東京都渋谷区神南1-2-3に住んでいます', /山田|太郎|東京|渋谷|神南/],
    ['booking QKRYPL for okafor, ref zfa04y', /qkrypl|okafor|zfa/i],
  ])('keep nothing of "%s", however often it is said', async (personal, words) => {
    for (const count of [2, 14]) {
      const runs = times(count, (at) => refund(at, (asked) => `${personal}, ${asked}`));
      const { texts, shared } = await learned([...runs, ...watering]);
      expect(texts).toEqual([expect.stringMatching(/times 100\.\nExample: "refund \$\d+ on order \d+"/)]);
      expect(shared).not.toMatch(words);
    }
  });

  it('leave out what a user tells of themselves in common words', async () => {
    const others = [
      'I lost my card',
      'My job needs it',
      'I lost the box',
      'It is for a job',
      'Mine got lost',
      'A rush job',
    ];
    const runs = [
      refund(0, (asked) => `I lost my job. Please ${asked}.`),
      ...others.map((words, at) => passing(`${words}. Water bed ${at}`, ['water', { bed: at }])),
    ];
    expect((await learned(runs)).texts).toEqual([
      expect.stringMatching(/Example: "Please refund \$\d+ on order \d+\."/),
    ]);
  });

  it('keep a word that three users have, and not one that a named user repeats', async () => {
    const cuesFor = async (userOf) => {
      const runs = times(4, (at) => ({
        ...refund(at, (asked) => `${asked} for scratches`),
        user: userOf(at),
      }));
      return (await learned([...runs, ...watering])).report.lessons[0]?.cues;
    };
    expect(await cuesFor((at) => `user ${at}`)).toContain('scratches');
    expect(await cuesFor(() => undefined)).toContain('scratches');
    expect(await cuesFor(() => 'one user')).toEqual(['refund', 'order']);
  });

  it('keep a word of another language that many users put in different places', async () => {
    const openings = ['bitte', 'sofort', 'schnell', 'heute'];
    const endings = ['danke', 'gerne', 'jetzt', 'dringend'];
    const runs = times(12, (at) => ({
      ...refund(at, String),
      request: `${openings[at % 4]} erstatten ${endings[at % 3]} $${12 + 7 * at} fuer ola nowak`,
    }));
    const { report, shared } = await learned([...runs, ...watering]);
    expect(report.lessons[0]?.cues).toEqual(['erstatten']);
    expect(shared).not.toMatch(/ola|nowak/);
  });

  it('give a day of birth another day and year', async () => {
    const runs = ['1985-04-23', '1971-11-14'].map(
      (day): Run => ({
        request: `Enrol ${day}`,
        made: [['enrol', { date: day }]],
        right: [['enrol', { date: day.split('-').reverse().join('.') }]],
      }),
    );
    const { texts, shared } = await learned(runs);
    expect(texts).toEqual([expect.stringContaining('Example: "Enrol 1990-')]);
    expect(shared).not.toMatch(/1985|1971/);
  });
});

describe("a user's word for a code", () => {
  const mailing = (places: Record<string, string>): Run[] =>
    [...Object.entries(places), ...Object.entries(places)].map(([place, code], at) => {
      const parcel = 5100 + 41 * at;
      const error = `Error: No zone "${place}". Zones: ${Object.values(places).join(', ')}.`;
      return {
        request: `Send parcel ${parcel} to ${place}.`,
        made: [['send_parcel', { parcel, zone: place }, error]],
        right: [['send_parcel', { parcel, zone: code }]],
      };
    });

  it('makes a table where it is a country', async () => {
    const { texts } = await learned([...mailing({ Portugal: 'PT', 'New Zealand': 'NZ' }), ...watering]);
    expect(texts.join()).toMatch(/"NZ" when the user says new zealand, "PT" when the user says portugal/);
    expect(texts.join()).toMatch(/to Portugal\." -> .*"PT"|to New Zealand\." -> .*"NZ"/);
  });

  it('gives no example where it is private, since a stand-in would call for another code', async () => {
    const { texts, shared } = await learned([...mailing({ Tromsdalen: 'NO', Okafor: 'NG' }), ...watering]);
    expect(texts).toEqual([expect.stringContaining('check `zone`')]);
    expect(shared).not.toMatch(/ -> |Tromsdalen|Okafor/i);
  });

  it.each(['Ask Xiomara Spain', 'Ask Anatole France', 'My name is spain', 'Send it to Jordan'])(
    'is a name in "%s"',
    (text) => expect(tokensIn(text).at(-1).kind).toBe('name'),
  );
});

describe('a rule', () => {
  it.each(['4929123456781234', 'Maria Gonzalez', 'ola.nowak@mail.test', 'nowak'])(
    "never makes one customer's %s the value for all",
    async (value) => {
      const runs = times(
        5,
        (at): Run => ({
          request: `Pay bill ${at}`,
          made: [['pay', { account: 'default' }]],
          right: [['pay', { account: value }]],
        }),
      );
      expect((await learned(runs)).shared).not.toContain(value);
    },
  );

  it("does not turn on one customer's word", async () => {
    const allowed = times(4, (at) =>
      passing(`Cancel order ${5100 + at}`, ['cancel_order', { order: 5100 + at }]),
    );
    const refused = times(
      4,
      (at): Run => ({
        request: `Cancel order ${6100 + at} for nowak after the divorce`,
        made: [['cancel_order', { order: 6100 + at }]],
        right: [],
      }),
    );
    expect((await learned([...allowed, ...refused])).shared).not.toMatch(/nowak|divorce/);
  });

  it("quotes the agent's prompt, but not a user's profile in it", async () => {
    const system = (profile: string) =>
      `You run a bank.\n${profile}\nClose an account only after a call to 555-0100.`;
    const profile =
      'Close only what Maria Gonzalez allows, never otherwise, since she cannot pay and is bankrupt.';
    const runs = times(
      4,
      (at): Run => ({
        system: system(profile),
        request: `Close account ${at}`,
        made: [['close_account', { at }]],
        right: [],
      }),
    );
    const others = watering.map((run) => ({ ...run, system: system('') }));
    const { texts, shared } = await learned([...runs, ...others]);
    expect(texts).toEqual([expect.stringContaining('"Close an account only after a call to 555-0100."')]);
    expect(shared).not.toMatch(/maria|gonzalez|bankrupt/i);
  });
});

describe("a model's words", () => {
  const stays = times(4, (at) =>
    hotel(at, {
      request: `im ola nowak, 7 high st, i am divorcing and my son is sick. A better room on booking ${7000 + at}`,
    }),
  );
  const words = /\bola\b|nowak|high st|divorc|son is sick/i;

  it.each([
    { lesson: { ...lesson, rule: 'Get a manager to approve the room upgrade for ola nowak.' } },
    { lesson: { ...lesson, when: 'When a guest in a divorce asks for a better room.' } },
    { lesson: { ...lesson, when: 'When a guest whose son is sick asks for a better room.' } },
    { lesson: { ...lesson, example: 'im ola nowak, 7 high st -> ask the manager' } },
    { toolChange: 'Have upgrade_room refuse NOWAK.' },
    {
      reason: 'It pities ola nowak.',
      promptChange: { before: '', after: 'Refuse a guest who is divorcing.' },
    },
  ])('do not enter a fix as %j', async (change) => {
    const { shared, report } = await learned(stays, { model: reviewer({ fix: { ...fix, ...change } }) });
    expect(report.types[0].fix).toBeDefined();
    expect(shared).not.toMatch(words);
  });

  it('are sent back once, and the lesson is kept without them', async () => {
    const leaking = { ...fix, lesson: { ...lesson, when: 'When a divorcing guest asks.' } };
    const model = reviewer({
      fix: ({ messages }) => (/<words>\s*divorcing/.test(messages.at(-1).text) ? fix : leaking),
    });
    const { report } = await learned(stays, { model });
    expect(report.lessons).toMatchObject([{ when: 'a guest asks for a better room' }]);
    expect(model.prompts('fix')).toHaveLength(2);
  });

  it('do not name or define a type', async () => {
    const group = grouping({
      name: 'Free upgrade for nowak',
      definition: 'A gift to a guest who is divorcing.',
    });
    const { shared, report } = await learned(stays, { model: reviewer({ group }) });
    expect(report.types[0]?.name).toBe('Free upgrade for …');
    expect(shared).not.toMatch(words);
  });

  it("do not enter ExpeL's rules", async () => {
    const store = await storeOf(stays.map((stay) => ({ ...stay, passed: true })));
    const rules = await expel(
      store,
      scriptedModel(() => 'ADD: Ask a manager before you upgrade a room for ola nowak.'),
    );
    expect(rules.map(({ rule }) => rule)).toEqual(['Ask a manager before you upgrade a room for ….']);
  });
});

it('keeps planted personal strings out of every lesson, cue, type name and export', async () => {
  const letters = (alphabet: string, minLength: number) =>
    fc.string({ unit: fc.constantFrom(...alphabet), minLength, maxLength: minLength + 3 });
  const word = letters('bdgkpqvxz', 6);
  const digits = letters('123456789', 9);
  const secret = fc.oneof(
    word.map((text) => ({ text, parts: [text] })),
    fc.tuple(word, word).map((parts) => ({ text: parts.join(' ').toUpperCase(), parts })),
    fc
      .tuple(word, word)
      .map((parts) => ({ text: parts.map((one) => one[0].toUpperCase() + one.slice(1)).join(' '), parts })),
    fc.tuple(word, word).map((parts) => ({ text: `${parts[0]}@${parts[1]}.test`, parts })),
    fc.tuple(word, digits).map((parts) => ({ text: parts.join('_'), parts })),
    digits.map((text) => ({ text, parts: [text] })),
    letters('佐藤鈴木高橋渡辺', 4).map((text) => ({ text, parts: [text.slice(0, 2), text.slice(-2)] })),
    letters('жщцчшф', 6).map((text) => ({ text, parts: [text] })),
    fc
      .constantFrom('pregnant', 'bankrupt', 'leukemia')
      .map((text) => ({ text: `${text} qzvnowak`, parts: [text] })),
  );
  const places: ((at: number, text: string) => Run)[] = [
    (at, text) => refund(at, (asked) => `${text}, ${asked}`),
    (at, text) => refund(at, (asked) => `${asked} for ${text}`),
    (at, text) => refund(at, String, `Error: the account of ${text} must use cents.`),
    (at, text) => ({
      request: `Renew ${at}`,
      made: [['renew', {}, `Error: ${text} is blocked. Use a card.`]],
    }),
    (at, text) => ({
      request: `Pay bill ${at}`,
      made: [['pay', { to: 'me' }]],
      right: [['pay', { to: text }]],
    }),
    (at, text) => ({
      request: `Rate ${at}`,
      made: [['rate', { by: { [text]: 1 } }]],
      right: [['rate', { by: { [text]: at } }]],
    }),
    (at, text) => ({ request: `Water bed ${at} for ${text}`, made: [['water', { bed: at }]], right: [] }),
    (at, text) => ({
      request: `Tip ${text} $${11 + at}`,
      made: [['tip', { who: text, cents: 11 + at }]],
      right: [['tip', { who: text, cents: 1100 + 100 * at }]],
    }),
  ];
  const customer = fc.record({
    secret,
    place: fc.constantFrom(...places),
    count: fc.integer({ min: 1, max: 12 }),
  });
  let lessons = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(customer, { minLength: 1, maxLength: 3 }), async (customers) => {
      const runs = customers.flatMap(({ secret, place, count }, who) =>
        times(count, (at) => place(12 * who + at, secret.text)),
      );
      const { shared, texts } = await learned([...runs, ...watering]);
      lessons += texts.length;
      for (const part of customers.flatMap(({ secret }) => secret.parts))
        expect(shared.toLowerCase()).not.toContain(part);
    }),
    { numRuns: 30 },
  );
  expect(lessons).toBeGreaterThan(10);
});
