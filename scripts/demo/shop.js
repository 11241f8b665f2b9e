/** The made-up shop of the demo: its agent's prompt and tools, and what it sells. */

export const prompt = `You are the support agent of an online kitchenware shop. Be brief and friendly.

Policy:
- An order's address can be changed only while its status is "processing". Once it has shipped, offer to contact the carrier with open_ticket.
- Refund damaged or faulty items in full, at any time.
- Unwanted items can be returned within 30 days of delivery. Items marked final_sale cannot be returned as unwanted.
- An order can be cancelled until it ships.
- Never offer discounts or vouchers.`;

const tool = (name, description, types) => ({
  type: 'function',
  function: {
    name,
    description,
    parameters: {
      type: 'object',
      properties: Object.fromEntries(Object.entries(types).map(([key, type]) => [key, { type }])),
      required: Object.keys(types),
    },
  },
});

const order_id = 'string';

export const tools = [
  tool('verify_customer', 'Check that an email address belongs to an order.', { order_id, email: 'string' }),
  tool('get_order', 'Get an order, with the details named in include.', { order_id, include: 'string' }),
  tool('track_parcel', "Get the carrier's latest scan for an order.", { order_id }),
  tool('update_address', 'Set the delivery address of an order.', { order_id, address: 'string' }),
  tool('cancel_order', 'Cancel an order and refund it.', { order_id }),
  tool('start_return', 'Email a return label for an unwanted item.', { order_id, sku: 'string' }),
  tool('issue_refund', 'Refund an amount, in dollars.', { order_id, sku: 'string', amount: 'number' }),
  tool('open_ticket', 'Hand a request to the support team.', { order_id, note: 'string' }),
];

export const singles = [
  { sku: 'KT-110', name: 'kettle', price: 54 },
  { sku: 'SK-260', name: 'skillet', price: 48 },
  { sku: 'TP-330', name: 'teapot', price: 36 },
  { sku: 'CB-415', name: 'cutting board', price: 29 },
  { sku: 'SC-520', name: 'kitchen scale', price: 25 },
  { sku: 'GR-605', name: 'coffee grinder', price: 72 },
];

export const multiples = [
  { sku: 'MG-140', name: 'mug', price: 14 },
  { sku: 'PL-225', name: 'dinner plate', price: 18 },
  { sku: 'BW-310', name: 'pasta bowl', price: 16 },
  { sku: 'JR-470', name: 'storage jar', price: 11 },
  { sku: 'TB-580', name: 'tumbler', price: 9 },
];

export const streets = [
  'Alder Road',
  'Mill Lane',
  'Harbor Street',
  'Quarry Hill',
  'Orchard Way',
  'Canal Row',
];
