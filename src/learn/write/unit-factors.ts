/** Factors between everyday units, which one case is enough to suggest. */
export const unitFactors = [100, 1000, 60, 3600, 24, 7, 12, 10, 0.01, 0.001];
