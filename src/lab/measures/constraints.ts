import type { Verdict } from '../../core/trial.js';

export interface Share {
  met: number;
  of: number;
}

export interface ConstraintRates {
  /** Of the results that it applies to. One that could not be checked is not met. */
  each: ({ name: string } & Share)[];
  /** For names such as `hard: budget`. Micro counts constraints, and macro counts results that meet them all. */
  groups: { name: string; micro: Share; macro: Share }[];
}

type Outcomes = [name: string, met: boolean][];

/** Gives nothing where no verdict names a constraint. */
export function constraintRates(
  verdicts: readonly Pick<Verdict, 'constraints' | 'unchecked'>[],
): ConstraintRates | undefined {
  const results = verdicts.map(
    ({ constraints = {}, unchecked = [] }): Outcomes => [
      ...Object.entries(constraints),
      ...unchecked.map((name): Outcomes[number] => [name, false]),
    ],
  );
  const all = results.flat();
  if (all.length === 0) return undefined;
  const names = [...new Set(all.map(([name]) => name))];
  const groups = [...new Set(names.flatMap((name) => groupOf(name) ?? []))];
  return {
    each: names.map((name) => ({
      name,
      ...shareOf(all.flatMap(([other, met]) => (other === name ? met : []))),
    })),
    groups: groups.map((name) => {
      const own = results.map((result) =>
        result.flatMap(([other, met]) => (groupOf(other) === name ? met : [])),
      );
      const macro = own.flatMap((met) => (met.length > 0 ? met.every(Boolean) : []));
      return { name, micro: shareOf(own.flat()), macro: shareOf(macro) };
    }),
  };
}

const groupOf = (name: string): string | undefined => /^(.+?): /.exec(name)?.[1];

const shareOf = (met: readonly boolean[]): Share => ({ met: met.filter(Boolean).length, of: met.length });
