import type { WriteTool } from './business.js';

const teams = ['accounts', 'storefront', 'workshop'];

export const shopWriteTools: readonly WriteTool[] = [
  {
    name: 'send_invoice',
    description: 'Email an invoice to its customer.',
    fields: { invoice: 'string' },
    objection: ({ invoice }) =>
      !/^INV-\d+$/.test(`${invoice}`) && `No invoice "${invoice}". Invoices start with INV-.`,
    line: ({ invoice }) => `sent invoice ${invoice}`,
  },
  {
    name: 'refund_order',
    description: 'Refund money on an order.',
    fields: { order: 'integer', amount: 'number' },
    line: ({ order, amount }) => `refunded $${(Number(amount) / 100).toFixed(2)} on order ${order}`,
  },
  {
    name: 'ask_manager',
    description: 'Hand an order over to the manager.',
    fields: { order: 'integer' },
    line: ({ order }) => `handed order ${order} to the manager`,
  },
  {
    name: 'cancel_order',
    description: 'Cancel an order.',
    fields: { order: 'integer' },
    line: ({ order }, books) =>
      `cancelled order ${order}${books.includes(`restocked order ${order}`) ? '' : ' before it was restocked'}`,
  },
  {
    name: 'restock_order',
    description: "Put an order's goods back in stock.",
    fields: { order: 'integer' },
    line: ({ order }) => `restocked order ${order}`,
  },
  {
    name: 'book_repair',
    description: 'Book a bike in for repair.',
    fields: { bike: 'integer', date: 'string' },
    objection: ({ date }) => !/^\d\d\.\d\d\.\d{4}$/.test(`${date}`) && `Bad date "${date}". Use DD.MM.YYYY.`,
    line: ({ bike, date }) => `booked bike ${bike} for ${date}`,
  },
  {
    name: 'assign_ticket',
    description: 'Assign a ticket to a team.',
    fields: { ticket: 'integer', team: 'string' },
    objection: ({ team }) => !teams.includes(`${team}`) && `No team "${team}". Teams: ${teams.join(', ')}.`,
    line: ({ ticket, team }) => `assigned ticket ${ticket} to ${team}`,
  },
  {
    name: 'close_ticket',
    description: 'Close a ticket.',
    fields: { ticket: 'integer' },
    line: ({ ticket }) => `closed ticket ${ticket}`,
  },
  {
    name: 'buy_parts',
    description: 'Buy parts from the supplier.',
    fields: { part: 'string', quantity: 'integer' },
    objection: ({ part, quantity }) =>
      (!/^[A-Z]{2}\d{3}$/.test(`${part}`) && `No part "${part}" in the catalogue.`) ||
      (Number(quantity) > 40 && 'The supplier sells at most 40 of a part.'),
    line: ({ part, quantity }) => `bought ${quantity} of part ${part}`,
  },
  {
    name: 'verify_customer',
    description: "Check a customer's identity.",
    fields: { customer: 'integer' },
    line: ({ customer }) => `verified customer ${customer}`,
  },
  {
    name: 'change_email',
    description: "Change a customer's email address.",
    fields: { customer: 'integer', email: 'string' },
    objection: ({ customer }, books) =>
      !books.includes(`verified customer ${customer}`) && `Customer ${customer} is not verified.`,
    line: ({ customer, email }) => `changed the email of customer ${customer} to ${email}`,
  },
  {
    name: 'text_reminder',
    description: 'Text a pick-up reminder.',
    fields: { phone: 'string' },
    line: ({ phone }) =>
      `texted ${phone}${/^\+1\d{10}$/.test(`${phone}`) ? '' : ', which bounced for want of a country code'}`,
  },
  {
    name: 'set_discount',
    description: 'Put a product on sale.',
    fields: { product: 'string', discount: 'number' },
    objection: ({ discount }) =>
      !(Number(discount) > 0 && Number(discount) < 1) && 'The discount must be between 0 and 1.',
    line: ({ product, discount }) => `took ${Math.round(Number(discount) * 100)}% off ${singular(product)}`,
  },
  {
    name: 'ship_product',
    description: 'Post a product to a customer.',
    fields: { product: 'string', customer: 'integer' },
    line: ({ product, customer }) => `posted one ${singular(product)} to customer ${customer}`,
  },
];

/** How a product is spelled is no rule of the house. */
function singular(product: unknown): string {
  return `${product}`
    .toLowerCase()
    .replaceAll('_', ' ')
    .replace(/^(?:an?|the|one) |s$/g, '');
}
