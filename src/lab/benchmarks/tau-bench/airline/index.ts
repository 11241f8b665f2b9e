import { z } from 'zod';
import { common } from '../common.js';
import { insist } from '../database.js';
import { type Domain, text } from '../operation.js';
import { booking } from './booking.js';
import { changes } from './changes.js';
import { reading, writing } from './rows.js';
import { searches } from './searches.js';

/** The tasks' answers hold these ids, so they are no choice of ours. */
const certificateIds = [3221322, 3221323, 3221324].map((number) => `certificate_${number}`);

export const airline: Domain = {
  name: 'airline',
  splits: { test: 'test' },
  usual: { reply: 85, calls: 6, result: 370, replies: 7 },
  tables: {
    flights: '444d7565c68434a3e3fb72efd717f9f9cd5c56dce227f6f56e078f1cb0ed233a',
    reservations: '1cf0bbc58ad984be9de7c24dba6dd27393f94cdbd482d8524f6a54db1f561a8c',
    users: 'bd264e2a31e0fa35cdfef8987e70a0dd3776828b582fe90e7a44823a12eb4cea',
  },
  operations: {
    ...common,
    ...searches,
    ...changes,
    book_reservation: booking,

    get_reservation_details: reading({ reservation_id: text }, ({ reservations }, { reservation_id }) =>
      reservations.get(reservation_id),
    ),

    send_certificate: writing({ user_id: text, amount: z.number() }, ({ users }, { user_id, amount }) => {
      const { payment_methods: methods } = users.get(user_id);
      const id = certificateIds.find((free) => !methods[free]);
      insist(id, 'This user can be sent no more certificates.');
      methods[id] = { source: 'certificate', amount, id };
      return `${user_id} now has ${id}, worth ${amount}.`;
    }),
  },
};
