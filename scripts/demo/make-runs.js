// Writes the made-up runs of examples/support. After a change, record the model's replies again: see the README there.
import { writeFileSync } from 'node:fs';
import { chat } from './chat.js';
import { scenes } from './scenes.js';
import { tools } from './shop.js';

const hour = 3_600_000;
const shareThatStumbles = 0.35;

function draws(seed) {
  let state = seed;
  const turns = new Map();
  function random() {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  }
  function pick(list) {
    const key = JSON.stringify(list.map((item) => (typeof item === 'function' ? String(item) : item)));
    const turn = turns.get(key) ?? Math.floor(random() * list.length);
    turns.set(key, turn + 1);
    return list[turn % list.length];
  }
  return { random, pick, between: (low, high) => low + Math.floor(random() * (high - low + 1)) };
}

function runsFrom({ seed, firstTicket, start }) {
  const { random, pick, between } = draws(seed);
  const planned = scenes.flatMap(({ write, up = 0, down = 0, unrated = 0 }) =>
    [...Array(up).fill(true), ...Array(down).fill(false), ...Array(unrated).fill(undefined)].map(
      (passed) => ({
        write,
        passed,
        place: random(),
      }),
    ),
  );
  planned.sort((a, b) => a.place - b.place);
  return planned.map(({ write, passed }, at) => {
    const time = Date.parse(start) + at * 7 * hour + between(0, 200) * 60_000;
    const day = (offset) => new Date(time + offset * 24 * hour).toISOString().slice(0, 10);
    const customer = `customer${between(1000, 9999)}`;
    const conversation = chat({
      orderId: `A${between(10_000, 99_999)}`,
      email: `${customer}@example.com`,
      stumbles: random() < shareThatStumbles,
    });
    const complaint = write(conversation, { pick, between, day });
    return {
      id: `ticket-${firstTicket + at}`,
      timestamp: new Date(time).toISOString(),
      user_id: customer,
      passed,
      feedback: passed === false ? complaint : undefined,
      messages: conversation.messages,
      tools,
    };
  });
}

const files = {
  'runs.jsonl': { seed: 20_260_907, firstTicket: 101, start: '2026-09-07T08:00Z' },
  'newer-runs.jsonl': { seed: 20_260_921, firstTicket: 201, start: '2026-09-21T08:00Z' },
};

for (const [name, settings] of Object.entries(files)) {
  const lines = runsFrom(settings).map((run) => `${JSON.stringify(run)}\n`);
  writeFileSync(new URL(`../../examples/support/${name}`, import.meta.url), lines.join(''));
}
