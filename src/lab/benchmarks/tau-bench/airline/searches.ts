import { entryOf } from '../database.js';
import { type Operation, text } from '../operation.js';
import { type Flight, reading } from './rows.js';

const cities =
  `ATL Atlanta, BOS Boston, CLT Charlotte, DEN Denver, DFW Dallas, DTW Detroit, EWR Newark, IAH Houston,
  JFK New York, LAS Las Vegas, LAX Los Angeles, LGA LaGuardia, MCO Orlando, MIA Miami, MSP Minneapolis, ORD Chicago,
  PHL Philadelphia, PHX Phoenix, SEA Seattle, SFO San Francisco`.split(/,\s+/);

const journey = { origin: text, destination: text, date: text };

export const searches: Record<string, Operation> = {
  list_all_airports: reading({}, () =>
    Object.fromEntries(cities.map((city) => [city.slice(0, 3), city.slice(4)])),
  ),

  search_direct_flight: reading(journey, ({ flights }, { origin, destination, date }) =>
    flights
      .all()
      .map(([, flight]) => flight)
      .filter(
        (flight) => flight.origin === origin && flight.destination === destination && flies(flight, date),
      )
      .map((flight) => offer(flight, date)),
  ),

  /** As in the benchmark, a second flight on the next day is shown with the first day's seats and prices. */
  search_onestop_flight: reading(journey, ({ flights }, { origin, destination, date }) => {
    const all = flights.all().map(([, flight]) => flight);
    return all
      .filter((first) => first.origin === origin && flies(first, date))
      .flatMap((first) => {
        const { destination: stop, scheduled_arrival_time_est: arrival } = first;
        const then = arrival.endsWith('+1') ? dayAfter(date) : date;
        return all
          .filter((second) => second.origin === stop && second.destination === destination)
          .filter((second) => arrival <= second.scheduled_departure_time_est && flies(second, then))
          .map((second) => [
            { ...offer(first, date), date },
            { ...offer(second, date), date: then },
          ]);
      });
  }),
};

const flies = ({ dates }: Flight, date: string): boolean => entryOf(dates, date)?.status === 'available';

const offer = ({ dates, ...flight }: Flight, date: string): object => ({ ...flight, ...dates[date] });

const dayAfter = (date: string): string => new Date(Date.parse(date) + 86_400_000).toISOString().slice(0, 10);
