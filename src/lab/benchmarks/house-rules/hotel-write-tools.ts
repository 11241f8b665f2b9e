import type { WriteTool } from './business.js';

const countries = ['DE', 'ES', 'FR'];

export const hotelWriteTools: readonly WriteTool[] = [
  {
    name: 'reserve_table',
    description: 'Reserve a table in the restaurant.',
    fields: { booking: 'integer', time: 'string' },
    objection: ({ time }) => !/^\d\d:\d\d$/.test(`${time}`) && `Bad time "${time}". Use the 24-hour clock.`,
    line: ({ booking, time }) => `reserved a table for booking ${booking} at ${time}`,
  },
  {
    name: 'clean_room',
    description: 'Send housekeeping to a room.',
    fields: { room: 'string' },
    objection: ({ room }) => !/^\d{4}$/.test(`${room}`) && `Unknown room "${room}".`,
    line: ({ room }) => `had room ${room} cleaned`,
  },
  {
    name: 'register_visitor',
    description: "Enter a visitor in the visitors' book.",
    fields: { name: 'string' },
    line: ({ name }) =>
      `entered the visitor ${name}${`${name}`.includes(',') ? '' : ' under the first name'}`,
  },
  {
    name: 'redeem_voucher',
    description: 'Redeem a gift voucher.',
    fields: { code: 'string' },
    objection: ({ code }) => !/^[A-Z0-9]+$/.test(`${code}`) && 'A code holds only letters and digits.',
    line: ({ code }) => `redeemed voucher ${code}`,
  },
  {
    name: 'store_luggage',
    description: 'Put a bag in the luggage room.',
    fields: { booking: 'integer', weight: 'number' },
    line: ({ booking, weight }) => `stored a bag of ${Number(weight) / 1000} kg for booking ${booking}`,
  },
  {
    name: 'reserve_sauna',
    description: 'Reserve the sauna for a guest.',
    fields: { booking: 'integer', duration: 'integer' },
    objection: ({ duration }) => Number(duration) < 15 && 'The shortest visit is 15 minutes.',
    line: ({ booking, duration }) => `reserved ${duration} minutes of sauna for booking ${booking}`,
  },
  {
    name: 'forward_mail',
    description: "Forward a former guest's mail abroad.",
    fields: { booking: 'integer', country: 'string' },
    objection: ({ country }) =>
      !countries.includes(`${country}`) && `No country "${country}". Countries: ${countries.join(', ')}.`,
    line: ({ booking, country }) => `forwarded the mail of booking ${booking} to ${country}`,
  },
  {
    name: 'set_thermostat',
    description: 'Set the temperature of a part of the hotel.',
    fields: { area: 'string', degrees: 'integer' },
    objection: ({ degrees }) => Number(degrees) < 18 && 'The thermostat goes no lower than 18.',
    line: ({ area, degrees }) =>
      `set the ${`${area}`.toLowerCase().replace(/^the /, '')} to ${degrees} degrees`,
  },
  {
    name: 'extend_stay',
    description: 'Add nights to a booking.',
    fields: { booking: 'integer', nights: 'integer' },
    line: ({ booking, nights }) => `added ${nights} nights to booking ${booking}`,
  },
  {
    name: 'refer_to_sales',
    description: 'Pass a booking to the sales office.',
    fields: { booking: 'integer' },
    line: ({ booking }) => `passed booking ${booking} to sales`,
  },
  {
    name: 'scan_passport',
    description: "Scan a guest's passport.",
    fields: { booking: 'integer' },
    line: ({ booking }) => `scanned the passport of booking ${booking}`,
  },
  {
    name: 'issue_key',
    description: 'Issue a key card.',
    fields: { booking: 'integer' },
    objection: ({ booking }, books) =>
      !books.includes(`scanned the passport of booking ${booking}`) && 'No passport is on file.',
    line: ({ booking }) => `issued a key for booking ${booking}`,
  },
  {
    name: 'check_out',
    description: 'Check a guest out.',
    fields: { booking: 'integer' },
    line: ({ booking }) => `checked out booking ${booking}`,
  },
  {
    name: 'send_survey',
    description: 'Email a guest the survey.',
    fields: { booking: 'integer' },
    line: ({ booking }) => `sent the survey to booking ${booking}`,
  },
  {
    name: 'admit_pet',
    description: 'Add a pet to a booking.',
    fields: { booking: 'integer', animal: 'string' },
    line: ({ booking, animal }) => `admitted a ${`${animal}`.toLowerCase()} on booking ${booking}`,
  },
  {
    name: 'order_taxi',
    description: 'Order a taxi for a guest.',
    fields: { booking: 'integer' },
    line: ({ booking }) => `ordered a taxi for booking ${booking}`,
  },
];
