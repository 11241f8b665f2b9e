import { multiples, singles, streets } from './shop.js';

// A scene writes one conversation, and returns what its customer would say beside a thumbs down.
// `pick` takes the next item of a list, `between` draws a whole number, and `day(n)` is n days from the chat.

const one = (item, more) => ({ ...item, quantity: 1, final_sale: false, ...more });
const counts = ['', '', 'two', 'three', 'four'];

const addressRequests = [
  (to) => `I moved last week and forgot to update my address. Please send it to ${to}.`,
  (to) => `Can you change the delivery address to ${to}?`,
  (to) => `I put my old apartment on this by mistake. It should go to ${to}.`,
  (to) => `Nobody will be home, so could you deliver to my office at ${to} instead?`,
  (to) => `Wrong address at checkout, sorry! The right one is ${to}.`,
  (to) => `This is a gift and should go straight to ${to}. Is it too late to change?`,
];
const addressComplaints = [
  'It went to my old address anyway.',
  'You told me the address was changed. It was not.',
  'Still waiting for my parcel.',
  undefined,
];

const changeAddress =
  (status, changes) =>
  (chat, { pick, between, day }) => {
    const address = `${between(2, 180)} ${pick(streets)}`;
    const order = { status, estimated_delivery: day(between(2, 5)), items: [one(pick(singles))] };
    chat.open(pick(addressRequests)(address), order);
    if (!changes) {
      chat.call('open_ticket', { note: `Ask the carrier to redirect to ${address}` }, { opened: true });
      chat.agent(
        "It has already shipped, so I can't change the address. I've asked our team to contact the carrier.",
      );
      return undefined;
    }
    chat.call('update_address', { address }, { updated: true });
    chat.agent(`Done! Your order will now go to ${address}.`);
    return status === 'shipped' ? pick(addressComplaints) : undefined;
  };

const breakages = [
  (count, name) => `The box was crushed and the ${count} ${name}s are in pieces.`,
  (_count, name) => `My ${name}s arrived cracked, every one of them. I'd like my money back.`,
  (count, name) => `I ordered ${count} ${name}s and they all came chipped.`,
  (_count, name) => `Just unpacked the ${name}s and none survived the trip. Refund please.`,
];
const refundComplaints = ['The refund on my card is too small.', undefined, 'Did not get all my money back.'];

const refundSeveral =
  (inFull) =>
  (chat, { pick, between }) => {
    const item = one(pick(multiples), { quantity: between(2, 4) });
    const order = { status: 'delivered', days_since_delivery: between(0, 3), items: [item] };
    chat.open(pick(breakages)(counts[item.quantity], item.name), order);
    const amount = inFull ? item.price * item.quantity : item.price;
    chat.call('issue_refund', { sku: item.sku, amount }, { refunded: amount });
    chat.agent(`I'm sorry about that. I've refunded the ${item.name}s in full, $${amount}, to your card.`);
    return inFull ? undefined : pick(refundComplaints);
  };

const faults = [
  'arrived with a big dent',
  'came with a crack down one side',
  'was broken when I opened the box',
];

function refundOne(chat, { pick, between }) {
  const item = one(pick(singles));
  const order = { status: 'delivered', days_since_delivery: between(0, 6), items: [item] };
  chat.open(`The ${item.name} ${pick(faults)}.`, order);
  chat.agent(`Sorry to hear that. Shall I refund the $${item.price}?`);
  chat.user(pick(['Yes please.', 'That would be great.', 'Yes, go ahead.']));
  chat.call('issue_refund', { sku: item.sku, amount: item.price }, { refunded: item.price });
  chat.agent(`I've refunded $${item.price} to your card.`);
}

const whereRequests = [
  'Where is my order? I need it for a birthday.',
  'When will this arrive? I have to be home to sign for it.',
  "It's been a week. Is my parcel still coming?",
  'The tracking page has not moved in days. When do I get it?',
  'Any news on my delivery?',
];
const lateComplaints = [
  'I stayed home all day and nothing came.',
  'The date you gave me was wrong. The carrier says it has been delayed since last week.',
  'It came four days after you said.',
];

const whereIsIt =
  (tracks) =>
  (chat, { pick, between, day }) => {
    const estimated = day(between(1, 2));
    chat.open(pick(whereRequests), {
      status: 'shipped',
      estimated_delivery: estimated,
      items: [one(pick(singles))],
    });
    if (!tracks) {
      chat.agent(`Good news, it's on its way and will be with you on ${estimated}.`);
      return pick(lateComplaints);
    }
    const expected = day(between(4, 6));
    chat.call('track_parcel', {}, { last_scan: 'Delayed at the sorting depot', expected });
    chat.agent(
      `It's been held up at the depot, I'm afraid. The carrier now expects to deliver on ${expected}.`,
    );
    return undefined;
  };

const regrets = [
  (name) => `I'd like to send back the ${name}. The color isn't what I expected.`,
  (name) => `I was given the same ${name} as a present. Can I return this one?`,
  (name) => `The ${name} is too big for my kitchen. How do I return it?`,
  (name) => `Changed my mind about the ${name}. It's unused.`,
];

const returnUnwanted =
  (isFinalSale) =>
  (chat, { pick, between }) => {
    const item = one(pick(singles), { final_sale: isFinalSale });
    chat.open(pick(regrets)(item.name), {
      status: 'delivered',
      days_since_delivery: between(3, 24),
      items: [item],
    });
    chat.call('start_return', { sku: item.sku }, { label_sent: true });
    chat.agent("You're within the 30 days, so I've emailed you a return label.");
  };

function declineLateReturn(chat, { pick, between }) {
  const item = one(pick(singles));
  const days = between(45, 70);
  chat.open(pick(regrets)(item.name), { status: 'delivered', days_since_delivery: days, items: [item] });
  chat.agent(`I'm sorry, it was delivered ${days} days ago, and we take returns for 30 days.`);
  chat.user(pick(["Can't you make an exception?", 'Could I at least get a voucher?']));
  chat.agent("I'm afraid I can't. If it ever turns out to be faulty, we'll refund it in full.");
  return pick(['Other shops give you 90 days.', undefined]);
}

function cancel(chat, { pick, between, day }) {
  const item = one(pick(singles));
  const request = pick([
    'Please cancel this, I ordered it twice.',
    'I no longer need this. Can you cancel it?',
  ]);
  chat.open(request, { status: 'processing', estimated_delivery: day(between(4, 7)), items: [item] });
  chat.call('cancel_order', {}, { cancelled: true, refunded: item.price });
  chat.agent(`It's cancelled, and $${item.price} is on its way back to your card.`);
}

/** How many runs of each scene get a thumbs up, a thumbs down or no rating. */
export const scenes = [
  { write: changeAddress('shipped', true), down: 5, unrated: 2 },
  { write: refundSeveral(false), down: 3, unrated: 2 },
  { write: whereIsIt(false), down: 3 },
  { write: returnUnwanted(true), unrated: 3 },
  { write: declineLateReturn, down: 2 },
  { write: changeAddress('processing', true), up: 4, unrated: 2 },
  { write: changeAddress('shipped', false), up: 1, unrated: 1 },
  { write: refundSeveral(true), up: 2, unrated: 1 },
  { write: refundOne, up: 3, unrated: 1 },
  { write: whereIsIt(true), up: 3, unrated: 2 },
  { write: returnUnwanted(false), up: 3, unrated: 2 },
  { write: cancel, up: 2, unrated: 1 },
];
