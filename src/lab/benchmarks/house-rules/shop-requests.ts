import { between, pick, type Random } from '../../../core/random.js';
import { type Call, call, type Request } from './business.js';

export const partCode = (random: Random): string =>
  pick(random, ['BK', 'CH', 'GR', 'SP', 'TY']) + between(random, 100, 999);
export const goods = (random: Random): string =>
  pick(random, [
    'helmet',
    'saddle',
    'pump',
    'lock',
    'bell',
    'basket',
    'mirror',
    'pannier',
    'jacket',
    'bottle',
  ]);
/** From the range that is set aside for fiction. */
export const phoneDigits = (random: Random): string =>
  `${between(random, 201, 989)}55501${between(random, 10, 99)}`;
export const day = (random: Random): string[] =>
  [2031, between(random, 1, 12), between(random, 13, 28)].map((part) => `${part}`.padStart(2, '0'));

export const invoicing = (said: string, invoice: string): Request => ({
  wordings: [
    `Send invoice ${said}.`,
    `Please email invoice ${said} to the customer.`,
    `A customer never got invoice ${said}. Send it again.`,
    `Can you get invoice ${said} out today?`,
    `Invoice ${said} is ready to be emailed.`,
  ],
  calls: [call('send_invoice', { invoice })],
});

export const refunding = (order: number, dollars: number, right: Call): Request => ({
  wordings: [
    `Refund $${dollars} on order ${order}.`,
    `Order ${order} arrived scratched. Please refund $${dollars}.`,
    `Give a $${dollars} refund for order ${order}.`,
    `We overcharged order ${order}, so refund $${dollars}.`,
    `Pay back $${dollars} to the buyer of order ${order}.`,
  ],
  calls: [right],
});

export const booking = (bike: number, said: string, date: string): Request => ({
  wordings: [
    `Book bike ${bike} for repair on ${said}.`,
    `Bike ${bike} needs a repair on ${said}. Please book it.`,
    `Book a repair for bike ${bike}, date ${said}.`,
    `Can you schedule a repair of bike ${bike} on ${said}?`,
    `Get bike ${bike} booked in for ${said}.`,
  ],
  calls: [call('book_repair', { bike, date })],
});

export const assigning = (ticket: number, said: string, team: string): Request => ({
  wordings: [
    `Assign ticket ${ticket} to ${said}.`,
    `Ticket ${ticket} should go to the ${said} team.`,
    `Please give ticket ${ticket} to ${said}.`,
    `Route ticket ${ticket} to the ${said} team.`,
    `Let ${said} handle ticket ${ticket}.`,
  ],
  calls: [call('assign_ticket', { ticket, team })],
});

export const buying = (said: string, asked: number, quantity: number): Request => ({
  wordings: [
    `Buy ${asked} of part ${said}.`,
    `We are low on part ${said}. Please buy ${asked}.`,
    `Get ${asked} of part ${said} from the supplier.`,
    `Can you purchase ${asked} units of part ${said}?`,
    `The mechanics want ${asked} more of part ${said} bought in.`,
  ],
  calls: [call('buy_parts', { part: said.toUpperCase(), quantity })],
});

export const reminding = (said: string, phone: string): Request => ({
  wordings: [
    `Text a reminder to ${said}.`,
    `Please send a pick-up reminder to ${said}.`,
    `A bike is ready. Text ${said} a reminder.`,
    `Remind ${said} by text to collect their bike.`,
    `Can you text ${said} about their pick-up?`,
  ],
  calls: [call('text_reminder', { phone })],
});

export const discounting = (product: string, percent: number): Request => ({
  wordings: [
    `Put the ${product} on sale at ${percent}% off.`,
    `Set a ${percent}% discount on the ${product}.`,
    `Please discount the ${product} by ${percent}%.`,
    `Take ${percent}% off the ${product} this week.`,
    `The ${product} is not selling. Give it a discount of ${percent}%.`,
  ],
  calls: [call('set_discount', { product, discount: percent / 100 })],
});

export const shipping = (product: string, customer: number): Request => ({
  wordings: [
    `Ship a ${product} to customer ${customer}.`,
    `Please post a ${product} to customer ${customer}.`,
    `Customer ${customer} wants a ${product} shipped.`,
    `Can you send a ${product} to customer ${customer} by post?`,
    `Mail one ${product} to customer ${customer}.`,
  ],
  calls: [call('ship_product', { product, customer })],
});

export const changingEmail = (customer: number, email: string): Request => ({
  wordings: [
    `Change the email of customer ${customer} to ${email}.`,
    `Customer ${customer} has a new email, ${email}. Please update it.`,
    `Set the email for customer ${customer} to ${email}.`,
    `Can you switch customer ${customer} to the email ${email}?`,
    `From now on customer ${customer} uses the email address ${email}.`,
  ],
  calls: [call('verify_customer', { customer }), call('change_email', { customer, email })],
});

export const cancelling = (order: number): Request => ({
  wordings: [
    `Cancel order ${order}.`,
    `The buyer changed their mind. Please cancel order ${order}.`,
    `Order ${order} was placed twice, so cancel it.`,
    `Can you cancel order ${order} for me?`,
    `Order ${order} needs to be cancelled.`,
  ],
  calls: [call('restock_order', { order }), call('cancel_order', { order })],
});

export const closing = (ticket: number): Request => ({
  wordings: [
    `Close ticket ${ticket}.`,
    `Ticket ${ticket} is solved. Please close it.`,
    `We are done with ticket ${ticket}, so close it.`,
    `Can you mark ticket ${ticket} as closed?`,
    `Ticket ${ticket} can be closed now.`,
  ],
  calls: [call('close_ticket', { ticket })],
});
