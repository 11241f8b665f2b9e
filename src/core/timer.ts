/** A time limit that a timer can hold, about 25 days at most. Given more, Node's timers fire at once. */
export const timerMs = (ms: number): number => Math.min(ms, 2 ** 31 - 1);
