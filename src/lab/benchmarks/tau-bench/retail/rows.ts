import type { JsonObject } from '../../../../core/json.js';
import { type Database, entryOf, insist } from '../database.js';
import { inCents, operationsOver } from '../operation.js';

export interface Variant {
  item_id: string;
  price: number;
  options: JsonObject;
}

export interface Item extends Variant {
  product_id: string;
}

export interface Order {
  user_id: string;
  status: string;
  items: Item[];
  payment_history: { transaction_type: 'payment' | 'refund'; amount: number; payment_method_id: string }[];
}

/** Only a gift card has a balance. */
export interface PaymentMethod {
  source: string;
  balance: number;
}

export interface Rows {
  orders: Order;
  products: { name: string; variants: Record<string, Variant & { available: boolean }> };
  users: {
    name: { first_name: string; last_name: string };
    address: { zip: string };
    email: string;
    payment_methods: Record<string, PaymentMethod>;
  };
}

export type Shop = Database<Rows>;

export const { reading, writing } = operationsOver<Rows>();

export function orderThatIs(status: 'pending' | 'delivered', { orders }: Shop, id: string): Order {
  const order = orders.get(id);
  insist(order.status === status, `This works only on a ${status} order.`);
  return order;
}

export function paymentMethod({ users }: Shop, { user_id }: Order, id: string): PaymentMethod {
  const method = entryOf(users.get(user_id).payment_methods, id);
  insist(method, `The payment method ${id} was not found.`);
  return method;
}

export const isGiftCard = ({ source }: PaymentMethod): boolean => source === 'gift_card';

export function expectFunds(method: PaymentMethod, amount: number): void {
  insist(!isGiftCard(method) || method.balance >= amount, 'The balance of the gift card is too low.');
}

/** A negative amount is a refund. */
export function charge(method: PaymentMethod, amount: number): void {
  if (isGiftCard(method)) method.balance = inCents(method.balance - amount);
}
