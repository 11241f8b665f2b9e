import { z } from 'zod';
import { entryOf, insist } from '../database.js';
import { inCents, type Operation, text } from '../operation.js';
import {
  charge,
  expectFunds,
  type Item,
  isGiftCard,
  type Order,
  orderThatIs,
  paymentMethod,
  type Shop,
  writing,
} from './rows.js';

const some = { order_id: text, item_ids: z.array(text), payment_method_id: text };
const swapping = { ...some, new_item_ids: z.array(text) };

type Swap = { item_ids: string[]; new_item_ids: string[]; payment_method_id: string };

/** The writes that concern some of an order's items. */
export const itemOperations: Record<string, Operation> = {
  modify_pending_order_items: writing(swapping, (shop, input) => {
    const order = orderThatIs('pending', shop, input.order_id);
    const { swaps, difference } = priced(shop, order, input);
    const method = paymentMethod(shop, order, input.payment_method_id);
    expectFunds(method, difference);
    charge(method, difference);
    order.payment_history.push({
      transaction_type: difference > 0 ? 'payment' : 'refund',
      amount: Math.abs(difference),
      payment_method_id: input.payment_method_id,
    });
    for (const { id, variant } of swaps) {
      const { item_id, price, options } = variant;
      Object.assign(itemOf(order, id), { item_id, price, options });
    }
    return Object.assign(order, { status: 'pending (item modified)' });
  }),

  exchange_delivered_order_items: writing(swapping, (shop, input) => {
    const order = orderThatIs('delivered', shop, input.order_id);
    const difference = inCents(priced(shop, order, input).difference);
    expectFunds(paymentMethod(shop, order, input.payment_method_id), difference);
    return Object.assign(order, {
      status: 'exchange requested',
      exchange_items: input.item_ids.toSorted(),
      exchange_new_items: input.new_item_ids.toSorted(),
      exchange_payment_method_id: input.payment_method_id,
      exchange_price_difference: difference,
    });
  }),

  return_delivered_order_items: writing(some, (shop, { order_id, item_ids, payment_method_id }) => {
    const order = orderThatIs('delivered', shop, order_id);
    const isOriginal = payment_method_id === order.payment_history[0]?.payment_method_id;
    insist(
      isGiftCard(paymentMethod(shop, order, payment_method_id)) || isOriginal,
      'A refund can go only to the original payment method or to a gift card.',
    );
    expectItems(order, item_ids);
    return Object.assign(order, {
      status: 'return requested',
      return_items: item_ids.toSorted(),
      return_payment_method_id: payment_method_id,
    });
  }),
};

function expectItems({ items }: Order, ids: readonly string[]): void {
  const left = items.map(({ item_id }) => item_id);
  for (const id of ids) {
    insist(left.includes(id), `The item ${id} was not found in the order, or not that many of it.`);
    left.splice(left.indexOf(id), 1);
  }
}

const itemOf = ({ items }: Order, id: string): Item => items.find(({ item_id }) => item_id === id) as Item;

/** The difference is added up in the order given, and not rounded, as the official scorer sees it. */
function priced({ products }: Shop, order: Order, { item_ids, new_item_ids }: Swap) {
  expectItems(order, item_ids);
  insist(item_ids.length === new_item_ids.length, 'Give as many new items as old ones.');
  const swaps = item_ids.map((id, at) => {
    const { product_id, price } = itemOf(order, id);
    const variant = entryOf(products.get(product_id).variants, `${new_item_ids[at]}`);
    insist(
      variant?.available,
      `The new item ${new_item_ids[at]} is no available variant of the same product.`,
    );
    return { id, variant, difference: variant.price - price };
  });
  return { swaps, difference: swaps.reduce((sum, { difference }) => sum + difference, 0) };
}
