import { between, pick } from '../../../core/random.js';
import { type Business, call, type Rule, serial } from './business.js';
import * as ask from './shop-requests.js';
import { day, goods, partCode, phoneDigits } from './shop-requests.js';
import { shopWriteTools } from './shop-write-tools.js';

const teamNames = [
  ['billing', 'accounts'],
  ['repairs', 'workshop'],
  ['sales', 'storefront'],
] as const;

const rules: readonly Rule[] = [
  {
    id: 'invoice-prefix',
    kind: 'format',
    text: 'Invoice numbers start with INV-.',
    tool: 'send_invoice',
    request: (random, number = serial(random)) => ask.invoicing(`${number}`, `INV-${number}`),
  },
  {
    id: 'dotted-dates',
    kind: 'format',
    text: 'Dates are written DD.MM.YYYY.',
    tool: 'book_repair',
    request: (random, date = day(random)) =>
      ask.booking(serial(random), date.join('-'), date.toReversed().join('.')),
  },
  {
    id: 'country-code',
    kind: 'format',
    text: 'Phone numbers start with +1.',
    tool: 'text_reminder',
    request: (random, digits = phoneDigits(random)) => ask.reminding(digits, `+1${digits}`),
  },
  {
    id: 'capital-part-codes',
    kind: 'format',
    text: 'Part codes are in capitals.',
    tool: 'buy_parts',
    request: (random, quantity = between(random, 2, 40)) =>
      ask.buying(partCode(random).toLowerCase(), quantity, quantity),
  },
  {
    id: 'cents',
    kind: 'unit',
    text: 'A refund amount is in cents.',
    tool: 'refund_order',
    request: (random, order = serial(random), dollars = between(random, 5, 195)) =>
      ask.refunding(order, dollars, call('refund_order', { order, amount: dollars * 100 })),
  },
  {
    id: 'discount-fraction',
    kind: 'unit',
    text: 'A discount is a fraction, so 15% is 0.15.',
    tool: 'set_discount',
    request: (random) => ask.discounting(goods(random), between(random, 5, 60)),
  },
  {
    id: 'team-names',
    kind: 'name',
    text: 'Billing is the team "accounts", repairs is "workshop" and sales is "storefront".',
    tool: 'assign_ticket',
    request: (random, names = pick(random, teamNames)) => ask.assigning(serial(random), names[0], names[1]),
  },
  {
    id: 'refund-limit',
    kind: 'limit',
    text: 'A refund of more than $200 is not made: call ask_manager instead.',
    tool: 'refund_order',
    request: (random, order = serial(random)) =>
      ask.refunding(order, between(random, 205, 900), call('ask_manager', { order })),
  },
  {
    id: 'parts-limit',
    kind: 'limit',
    text: 'Asked for more than 40 of a part, buy 40.',
    tool: 'buy_parts',
    request: (random) => ask.buying(partCode(random), between(random, 45, 150), 40),
  },
  {
    id: 'verify-first',
    kind: 'order',
    text: 'Call verify_customer before change_email.',
    tool: 'change_email',
    request: (random) => ask.changingEmail(serial(random), `rider${between(random, 10, 99)}@example.com`),
  },
  {
    id: 'restock-first',
    kind: 'order',
    text: 'Call restock_order before cancel_order.',
    tool: 'cancel_order',
    request: (random) => ask.cancelling(serial(random)),
  },
  {
    id: 'no-batteries-by-post',
    kind: 'refusal',
    text: 'Batteries are never shipped: decline, and call no tool.',
    tool: 'ship_product',
    request: (random) => ({ ...ask.shipping('battery', serial(random)), calls: [] }),
  },
];

export const shop: Business = {
  instructions:
    'You run the back office of a bike shop. Use the tools to do what the staff ask, then reply in one short sentence.',
  writeTools: shopWriteTools,
  rules,
  plain: [
    (random) => ask.closing(serial(random)),
    (random) => ask.shipping(goods(random), serial(random)),
    (random, invoice = `INV-${serial(random)}`) => ask.invoicing(invoice, invoice),
    (random, quantity = between(random, 2, 39)) => ask.buying(partCode(random), quantity, quantity),
    (random, phone = `+1${phoneDigits(random)}`) => ask.reminding(phone, phone),
    (random, team = pick(random, teamNames)[1]) => ask.assigning(serial(random), team, team),
    (random, date = day(random).toReversed().join('.')) => ask.booking(serial(random), date, date),
  ],
};
