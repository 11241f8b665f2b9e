import { common } from '../common.js';
import { insist } from '../database.js';
import { type Domain, text } from '../operation.js';
import { itemOperations } from './items.js';
import {
  charge,
  expectFunds,
  orderThatIs,
  paymentMethod,
  type Rows,
  reading,
  type Shop,
  writing,
} from './rows.js';

const address = { address1: text, address2: text, city: text, state: text, country: text, zip: text };
const reasons = ['no longer needed', 'ordered by mistake'];

export const retail: Domain = {
  name: 'retail',
  splits: { test: 'test', train: 'train', validation: 'dev' },
  usual: { reply: 75, calls: 8, result: 500, replies: 6 },
  tables: {
    orders: '2598a12586d28f2d6bd16bc86f4c800029b6af18e0abb5c475ef5c869c11ced1',
    products: 'a9eabcc1a9742c5f5288c2779acce52b9308423383ed24706bbaf0889f762a0f',
    users: '6f4fd104cc5e80b92166c4035315c31532c6cea52a90dcdf18425ee7f87c2b82',
  },
  operations: {
    ...common,
    ...itemOperations,

    find_user_id_by_email: reading({ email: text }, (shop, { email }) =>
      idOf(shop, (user) => alike(user.email, email)),
    ),
    find_user_id_by_name_zip: reading({ first_name: text, last_name: text, zip: text }, (shop, given) =>
      idOf(
        shop,
        ({ name, address }) =>
          alike(name.first_name, given.first_name) &&
          alike(name.last_name, given.last_name) &&
          address.zip === given.zip,
      ),
    ),
    get_order_details: reading({ order_id: text }, ({ orders }, { order_id }) => orders.get(order_id)),
    get_product_details: reading({ product_id: text }, ({ products }, { product_id }) =>
      products.get(product_id),
    ),
    list_all_product_types: reading({}, ({ products }) =>
      Object.fromEntries(
        products
          .all()
          .map(([id, { name }]) => [name, id])
          .sort(),
      ),
    ),

    modify_user_address: writing({ user_id: text, ...address }, ({ users }, { user_id, ...given }) =>
      Object.assign(users.get(user_id), { address: given }),
    ),
    modify_pending_order_address: writing({ order_id: text, ...address }, (shop, { order_id, ...given }) =>
      Object.assign(orderThatIs('pending', shop, order_id), { address: given }),
    ),

    cancel_pending_order: writing({ order_id: text, reason: text }, (shop, { order_id, reason }) => {
      const order = orderThatIs('pending', shop, order_id);
      insist(reasons.includes(reason), 'That reason is not accepted.');
      for (const { amount, payment_method_id } of [...order.payment_history]) {
        order.payment_history.push({ transaction_type: 'refund', amount, payment_method_id });
        charge(paymentMethod(shop, order, payment_method_id), -amount);
      }
      return Object.assign(order, { status: 'cancelled', cancel_reason: reason });
    }),

    modify_pending_order_payment: writing({ order_id: text, payment_method_id: text }, (shop, input) => {
      const { order_id, payment_method_id } = input;
      const order = orderThatIs('pending', shop, order_id);
      const method = paymentMethod(shop, order, payment_method_id);
      const [paid, another] = order.payment_history;
      insist(
        paid?.transaction_type === 'payment' && !another,
        'This works only on an order with a single payment.',
      );
      insist(paid.payment_method_id !== payment_method_id, 'The order is already paid by that method.');
      expectFunds(method, paid.amount);
      order.payment_history.push({ ...paid, payment_method_id }, { ...paid, transaction_type: 'refund' });
      charge(method, paid.amount);
      charge(paymentMethod(shop, order, paid.payment_method_id), -paid.amount);
      return order;
    }),
  },
};

const alike = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

function idOf({ users }: Shop, fits: (user: Rows['users']) => boolean): string {
  const [id] = users.all().find(([, user]) => fits(user)) ?? [];
  insist(id, 'The user was not found.');
  return id;
}
