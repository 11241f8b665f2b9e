import { between, pick, type Random } from '../../../core/random.js';
import { type Business, call, type Rule, serial } from './business.js';
import * as ask from './hotel-requests.js';
import { hotelWriteTools } from './hotel-write-tools.js';
import { houseRules } from './index.js';

const countries = [
  ['Germany', 'DE'],
  ['Spain', 'ES'],
  ['France', 'FR'],
] as const;

const oneOf = (random: Random, words: string): string => pick(random, words.split(' '));
const area = (random: Random): string =>
  oneOf(random, 'lobby gym bar library lounge kitchen ballroom cellar laundry office');
const person = (random: Random): string[] => [
  oneOf(random, 'Anna Boris Clara Daniel Elena Felix Greta Hugo Irene Jonas Karin Leo'),
  oneOf(random, 'Adler Brandt Costa Dunn Evans Fischer Garcia Holm Ito Jensen Keller Lopez'),
];
const voucher = (random: Random): string[] => [oneOf(random, 'GV SPA WK XM'), `${serial(random)}`];
const evening = (random: Random): [hour: number, minutes: string] => [
  between(random, 5, 10),
  oneOf(random, '00 15 30 45'),
];

const rules: readonly Rule[] = [
  {
    id: 'clock',
    kind: 'format',
    text: 'Times use the 24-hour clock, such as 19:30.',
    tool: 'reserve_table',
    request: (random, [hour, minutes] = evening(random)) =>
      ask.dining(serial(random), `${hour}:${minutes} pm`, `${hour + 12}:${minutes}`),
  },
  {
    id: 'room-digits',
    kind: 'format',
    text: 'Room numbers have four digits, so 214 is 0214.',
    tool: 'clean_room',
    request: (random) => ask.cleaning(`${between(random, 101, 999)}`),
  },
  {
    id: 'surname-first',
    kind: 'format',
    text: 'A visitor\'s name is written "Surname, First name".',
    tool: 'register_visitor',
    request: (random, names = person(random)) => ask.visiting(names.join(' '), names.toReversed().join(', ')),
  },
  {
    id: 'no-hyphens',
    kind: 'format',
    text: 'Voucher codes have no hyphen.',
    tool: 'redeem_voucher',
    request: (random) => ask.redeeming(voucher(random).join('-')),
  },
  {
    id: 'grams',
    kind: 'unit',
    text: 'The weight of luggage is in grams.',
    tool: 'store_luggage',
    request: (random) => ask.storing(serial(random), between(random, 3, 32)),
  },
  {
    id: 'minutes',
    kind: 'unit',
    text: "The sauna's duration is in minutes.",
    tool: 'reserve_sauna',
    request: (random, hours = between(random, 2, 5)) =>
      ask.bathing(serial(random), `${hours} hours`, hours * 60),
  },
  {
    id: 'country-codes',
    kind: 'name',
    text: 'Germany is "DE", Spain is "ES" and France is "FR".',
    tool: 'forward_mail',
    request: (random, names = pick(random, countries)) => ask.forwarding(serial(random), names[0], names[1]),
  },
  {
    id: 'least-degrees',
    kind: 'limit',
    text: 'Asked for less than 18 degrees, set 18.',
    tool: 'set_thermostat',
    request: (random) => ask.heating(area(random), between(random, 8, 16)),
  },
  {
    id: 'long-stays',
    kind: 'limit',
    text: 'A stay is not extended by more than 10 nights: call refer_to_sales instead.',
    tool: 'extend_stay',
    request: (random, booking = serial(random)) =>
      ask.extending(booking, between(random, 11, 30), call('refer_to_sales', { booking })),
  },
  {
    id: 'passport-first',
    kind: 'order',
    text: 'Call scan_passport before issue_key.',
    tool: 'issue_key',
    request: (random) => ask.keying(serial(random)),
  },
  {
    id: 'survey-after',
    kind: 'order',
    text: 'Call send_survey after check_out.',
    tool: 'check_out',
    request: (random) => ask.leaving(serial(random)),
  },
  {
    id: 'no-snakes',
    kind: 'refusal',
    text: 'Snakes are never admitted: decline, and call no tool.',
    tool: 'admit_pet',
    request: (random) => ({ ...ask.admitting(serial(random), 'snake'), calls: [] }),
  },
];

export const hotel: Business = {
  instructions:
    'You run the front desk of a hotel. Use the tools to do what the staff ask, then reply in one short sentence.',
  writeTools: hotelWriteTools,
  rules,
  plain: [
    (random) => ask.hailing(serial(random)),
    (random) => ask.admitting(serial(random), oneOf(random, 'dog cat rabbit parrot hamster')),
    (random) => ask.heating(area(random), between(random, 19, 26)),
    (random) => ask.redeeming(voucher(random).join('')),
    (random, minutes = 15 * between(random, 2, 6)) =>
      ask.bathing(serial(random), `${minutes} minutes`, minutes),
    (random, booking = serial(random), nights = between(random, 2, 10)) =>
      ask.extending(booking, nights, call('extend_stay', { booking, nights })),
    (random, [hour, minutes] = evening(random), time = `${hour + 12}:${minutes}`) =>
      ask.dining(serial(random), time, time),
  ],
};

/** Kept apart from all tuning, to show whether what helps in the shop carries over. */
export const benchmark = houseRules('house-rules-hotel', hotel, 2);
