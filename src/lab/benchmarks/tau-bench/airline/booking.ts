import { z } from 'zod';
import { insist } from '../database.js';
import { type Operation, text } from '../operation.js';
import { bagFee, fareOf, legOf, paymentMethod, wantedLeg, writing } from './rows.js';

const insuranceFee = 30;
/** As in the benchmark, whose clock stands still. A fourth booking replaces the third. */
const ids = ['HATHAT', 'HATHAU'];
const lastId = 'HATHAV';
const now = '2024-05-15T15:00:00';

const request = {
  user_id: text,
  origin: text,
  destination: text,
  flight_type: text,
  cabin: text,
  flights: z.array(wantedLeg),
  passengers: z.array(z.unknown()),
  payment_methods: z.array(z.looseObject({ payment_id: text, amount: z.number() })),
  total_baggages: z.number(),
  nonfree_baggages: z.number(),
  insurance: text,
};

export const booking: Operation = writing(request, (airline, { payment_methods: payments, ...given }) => {
  const user = airline.users.get(given.user_id);
  const seats = given.passengers.length;
  const flights = given.flights.map((wanted) => legOf(airline, wanted, given.cabin, seats));
  const fare = fareOf(flights) + (given.insurance === 'yes' ? insuranceFee : 0);
  const price = fare * seats + bagFee * given.nonfree_baggages;
  const shares = payments.map(({ payment_id, amount }) => ({
    method: paymentMethod(airline, given.user_id, payment_id, amount),
    amount,
  }));
  const paid = shares.reduce((sum, { amount }) => sum + amount, 0);
  insist(paid === price, `The payments add up to ${paid}, and the price is ${price}.`);

  for (const { method, amount } of shares) {
    if (method.source === 'gift_card') method.amount -= amount;
    if (method.source === 'certificate') delete user.payment_methods[method.id];
  }
  const id = ids.find((free) => !airline.reservations.has(free)) ?? lastId;
  const reservation = { reservation_id: id, ...given, flights, payment_history: payments, created_at: now };
  airline.reservations.add(id, reservation);
  user.reservations.push(id);
  return reservation;
});
