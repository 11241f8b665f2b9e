import { z } from 'zod';
import { type Database, entryOf, insist } from '../database.js';
import { operationsOver, text } from '../operation.js';

export interface Flight {
  origin: string;
  destination: string;
  scheduled_departure_time_est: string;
  /** Ends in `+1` on the next day. */
  scheduled_arrival_time_est: string;
  /** Only an available date has seats and prices, by cabin. */
  dates: Record<
    string,
    { status: string; available_seats: Record<string, number>; prices: Record<string, number> }
  >;
}

/** Further fields are kept as the agent gave them, and so spoil the comparison, as in the official scorer. */
export const wantedLeg = z.looseObject({ flight_number: text, date: text });

export type Leg = z.output<typeof wantedLeg> & { price: number; origin: string; destination: string };

export interface Reservation {
  user_id: string;
  cabin: string;
  flights: Leg[];
  passengers: unknown[];
  payment_history: { payment_id: string; amount: number }[];
  nonfree_baggages: number;
}

/** A credit card has no amount. */
export interface PaymentMethod {
  id: string;
  source: string;
  amount: number;
}

export interface Rows {
  flights: Flight;
  reservations: Reservation;
  users: { payment_methods: Record<string, PaymentMethod>; reservations: string[] };
}

export type Airline = Database<Rows>;

export const { reading, writing } = operationsOver<Rows>();

export const bagFee = 50;

export function legOf(
  { flights }: Airline,
  wanted: z.output<typeof wantedLeg>,
  cabin: string,
  seats: number,
): Leg {
  const { flight_number: number, date } = wanted;
  const { origin, destination, dates } = flights.get(number);
  const day = entryOf(dates, date);
  insist(day?.status === 'available', `The flight ${number} is not available on ${date}.`);
  const price = entryOf(day.prices, cabin);
  insist(price !== undefined, `There is no cabin "${cabin}".`);
  insist((day.available_seats[cabin] ?? 0) >= seats, `The flight ${number} has too few seats.`);
  return { ...wanted, price, origin, destination };
}

export const fareOf = (legs: readonly Leg[]): number => legs.reduce((sum, { price }) => sum + price, 0);

export function paymentMethod({ users }: Airline, user: string, id: string, amount: number): PaymentMethod {
  const method = entryOf(users.get(user).payment_methods, id);
  insist(method, `The payment method ${id} was not found.`);
  insist(method.source === 'credit_card' || method.amount >= amount, `The balance of ${id} is too low.`);
  return method;
}
