const lastSecond = 2 ** 35 - 1;

/**
 * Sixteen hexadecimal digits that sort runs by time, as text or as a signed 64-bit number: nine for the
 * second, and seven for a serial number that no other listing of the agent has.
 */
export function placeOf(at: string, serial: number): string {
  const second = Math.min(Math.max(0, Math.floor(Date.parse(at) / 1000)), lastSecond);
  return second.toString(16).padStart(9, '0') + serial.toString(16).padStart(7, '0');
}

export const beforeAllPlaces = '0000000000000000';
export const afterAllPlaces = '7fffffffffffffff';
