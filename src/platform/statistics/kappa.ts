/** How often two judges said yes and no to the same items. */
export interface Crossing {
  both: number;
  onlyFirst: number;
  onlySecond: number;
  neither: number;
}

/** Cohen's kappa: 1 is full agreement, 0 what chance gives. Null where chance alone would make them agree fully. */
export function kappa({ both, onlyFirst, onlySecond, neither }: Crossing): number | null {
  const room = (both + onlyFirst) * (onlyFirst + neither) + (both + onlySecond) * (onlySecond + neither);
  return room === 0 ? null : (2 * (both * neither - onlyFirst * onlySecond)) / room;
}
