import { z } from 'zod';
import { insist } from '../database.js';
import { type Operation, text } from '../operation.js';
import {
  type Airline,
  bagFee,
  fareOf,
  legOf,
  paymentMethod,
  type Reservation,
  wantedLeg,
  writing,
} from './rows.js';

/** The writes to a reservation that exists. */
export const changes: Record<string, Operation> = {
  cancel_reservation: writing({ reservation_id: text }, ({ reservations }, { reservation_id }) => {
    const reservation = reservations.get(reservation_id);
    const history = reservation.payment_history;
    history.push(...history.map(({ payment_id, amount }) => ({ payment_id, amount: -amount })));
    return Object.assign(reservation, { status: 'cancelled' });
  }),

  /** The reservation keeps the name of its old cabin, as it does in the benchmark. */
  update_reservation_flights: writing(
    { reservation_id: text, cabin: text, flights: z.array(wantedLeg), payment_id: text },
    (airline, { reservation_id, cabin, flights: wanted, payment_id }) => {
      const reservation = airline.reservations.get(reservation_id);
      const seats = reservation.passengers.length;
      const held = cabin === reservation.cabin ? reservation.flights : [];
      const flights = wanted.map((leg) => {
        const kept = held.find(
          ({ flight_number, date }) => flight_number === leg.flight_number && date === leg.date,
        );
        if (!kept) return legOf(airline, leg, cabin, seats);
        return { ...leg, price: kept.price, origin: kept.origin, destination: kept.destination };
      });
      settle(airline, reservation, payment_id, (fareOf(flights) - fareOf(reservation.flights)) * seats);
      return Object.assign(reservation, { flights });
    },
  ),

  update_reservation_baggages: writing(
    { reservation_id: text, total_baggages: z.number(), nonfree_baggages: z.number(), payment_id: text },
    (airline, { reservation_id, payment_id, ...bags }) => {
      const reservation = airline.reservations.get(reservation_id);
      const added = Math.max(0, bags.nonfree_baggages - reservation.nonfree_baggages);
      settle(airline, reservation, payment_id, bagFee * added);
      return Object.assign(reservation, bags);
    },
  ),

  update_reservation_passengers: writing(
    { reservation_id: text, passengers: z.array(z.unknown()) },
    ({ reservations }, { reservation_id, passengers }) => {
      const reservation = reservations.get(reservation_id);
      insist(passengers.length === reservation.passengers.length, 'The number of passengers cannot change.');
      return Object.assign(reservation, { passengers });
    },
  ),
};

/** A negative amount is a refund. */
function settle(airline: Airline, reservation: Reservation, payment_id: string, amount: number): void {
  const method = paymentMethod(airline, reservation.user_id, payment_id, amount);
  insist(method.source !== 'certificate', 'A certificate cannot pay for a change.');
  if (method.source === 'gift_card') method.amount -= amount;
  if (amount !== 0) reservation.payment_history.push({ payment_id, amount });
}
