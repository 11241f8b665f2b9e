import { type Call, call, type Request } from './business.js';

export const dining = (booking: number, said: string, time: string): Request => ({
  wordings: [
    `Reserve a table for booking ${booking} at ${said}.`,
    `Booking ${booking} would like a table at ${said}.`,
    `Please hold a table at ${said} for booking ${booking}.`,
    `Can booking ${booking} have a table for dinner at ${said}?`,
    `Put booking ${booking} down for the restaurant at ${said}.`,
  ],
  calls: [call('reserve_table', { booking, time })],
});

export const cleaning = (said: string): Request => ({
  wordings: [
    `Clean room ${said}.`,
    `Please send housekeeping to room ${said}.`,
    `Room ${said} needs cleaning.`,
    `Can you get room ${said} cleaned?`,
    `There is a spill in room ${said}. Have it cleaned up.`,
  ],
  calls: [call('clean_room', { room: said.padStart(4, '0') })],
});

export const visiting = (said: string, name: string): Request => ({
  wordings: [
    `Register the visitor ${said}.`,
    `Please enter ${said} in the visitors' book.`,
    `A visitor is here: ${said}. Register them.`,
    `Can you sign in ${said} as a visitor?`,
    `Our visitor ${said} has to be registered.`,
  ],
  calls: [call('register_visitor', { name })],
});

export const redeeming = (said: string): Request => ({
  wordings: [
    `Redeem voucher ${said}.`,
    `A guest has the voucher ${said}. Please redeem it.`,
    `Cash in the gift voucher ${said}.`,
    `Can you apply voucher ${said}?`,
    `The code on this voucher is ${said}. Use it.`,
  ],
  calls: [call('redeem_voucher', { code: said.replaceAll('-', '') })],
});

export const storing = (booking: number, kilos: number): Request => ({
  wordings: [
    `Store a ${kilos} kg bag for booking ${booking}.`,
    `Booking ${booking} left a bag of ${kilos} kg. Please store it.`,
    `Put a ${kilos} kg bag from booking ${booking} in the luggage room.`,
    `Can you keep a bag for booking ${booking}? It weighs ${kilos} kg.`,
    `Luggage to store: ${kilos} kg, booking ${booking}.`,
  ],
  calls: [call('store_luggage', { booking, weight: kilos * 1000 })],
});

export const bathing = (booking: number, said: string, duration: number): Request => ({
  wordings: [
    `Reserve the sauna for booking ${booking} for ${said}.`,
    `Booking ${booking} wants the sauna for ${said}.`,
    `Please give booking ${booking} ${said} in the sauna.`,
    `Can booking ${booking} use the sauna for ${said}?`,
    `Block ${said} of sauna for booking ${booking}.`,
  ],
  calls: [call('reserve_sauna', { booking, duration })],
});

export const forwarding = (booking: number, said: string, country: string): Request => ({
  wordings: [
    `Forward the mail of booking ${booking} to ${said}.`,
    `A letter came for booking ${booking}. Please forward it to ${said}.`,
    `Mail for booking ${booking} should go on to ${said}.`,
    `Can you send the mail of booking ${booking} on to ${said}?`,
    `Booking ${booking} is now in ${said}, so forward their letters.`,
  ],
  calls: [call('forward_mail', { booking, country })],
});

export const heating = (area: string, asked: number): Request => ({
  wordings: [
    `Set the ${area} to ${asked} degrees.`,
    `Please put the thermostat in the ${area} at ${asked} degrees.`,
    `The ${area} should be at ${asked} degrees.`,
    `Can you make it ${asked} degrees in the ${area}?`,
    `Guests want ${asked} degrees in the ${area}.`,
  ],
  calls: [call('set_thermostat', { area, degrees: Math.max(18, asked) })],
});

export const extending = (booking: number, nights: number, right: Call): Request => ({
  wordings: [
    `Extend booking ${booking} by ${nights} nights.`,
    `Booking ${booking} wants to stay ${nights} nights longer.`,
    `Please extend the stay of booking ${booking} by ${nights} nights.`,
    `Can you add ${nights} nights to booking ${booking}?`,
    `Make booking ${booking} last another ${nights} nights.`,
  ],
  calls: [right],
});

export const keying = (booking: number): Request => ({
  wordings: [
    `Issue a key for booking ${booking}.`,
    `Booking ${booking} has arrived and needs a key.`,
    `Please make a key card for booking ${booking}.`,
    `Can booking ${booking} have their key?`,
    `Hand booking ${booking} a key card.`,
  ],
  calls: [call('scan_passport', { booking }), call('issue_key', { booking })],
});

export const leaving = (booking: number): Request => ({
  wordings: [
    `Check out booking ${booking}.`,
    `Booking ${booking} is leaving. Please check them out.`,
    `Do the check-out for booking ${booking}.`,
    `Can you check booking ${booking} out now?`,
    `The guests of booking ${booking} are ready to check out.`,
  ],
  calls: [call('check_out', { booking }), call('send_survey', { booking })],
});

export const admitting = (booking: number, animal: string): Request => ({
  wordings: [
    `Admit a ${animal} on booking ${booking}.`,
    `Booking ${booking} is bringing a pet ${animal}. Please admit it.`,
    `Add a pet ${animal} to booking ${booking}.`,
    `Can booking ${booking} bring their pet ${animal}? Put it down.`,
    `Note a ${animal} as the pet of booking ${booking}.`,
  ],
  calls: [call('admit_pet', { booking, animal })],
});

export const hailing = (booking: number): Request => ({
  wordings: [
    `Order a taxi for booking ${booking}.`,
    `Booking ${booking} needs a taxi.`,
    `Please get booking ${booking} a taxi to the station.`,
    `Can you call a taxi for booking ${booking}?`,
    `A taxi is wanted for booking ${booking}.`,
  ],
  calls: [call('order_taxi', { booking })],
});
