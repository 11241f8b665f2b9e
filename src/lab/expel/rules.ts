/** One of ExpeL's insights. It is dropped when its count falls to 0. */
export interface Rule {
  text: string;
  count: number;
  /** The trajectories that were in view when it was added or edited. */
  evidence: readonly string[];
}

export interface Operation {
  kind: 'remove' | 'agree' | 'edit' | 'add';
  /** From 1, in the list that the model was shown. */
  number?: number;
  text: string;
}

const mostOperations = 4;
/** From here on the model is urged to prune, and then a removal counts three times. */
export const full = { urged: 20, forced: 25 };

const line =
  /^[^\p{L}\p{N}]*(?:\d+[.)]\s*)?\**(add|edit|agree|remove)\b(?: rule)?\s*#?(\d+)?\**\s*(?::\**\s*(.*))?$/iu;

/** The first four that make sense, and one for each rule at most. */
export function operationsIn(reply: string, rules: number): Operation[] {
  const operations: Operation[] = [];
  for (const said of reply.split('\n')) {
    const [, word, digits, text = ''] = line.exec(said.trim()) ?? [];
    const kind = word?.toLowerCase() as Operation['kind'] | undefined;
    const number = kind === 'add' ? undefined : Number(digits);
    if (!kind || (!text && (kind === 'add' || kind === 'edit'))) continue;
    const isNew =
      number === undefined ||
      (number >= 1 && number <= rules && !operations.some((one) => one.number === number));
    if (isNew) operations.push({ kind, number, text: text.trim() });
  }
  return operations.slice(0, mostOperations);
}

/** The list afterwards, the highest count first. Adding what is there already agrees with it. */
export function applied(
  rules: readonly Rule[],
  operations: readonly Operation[],
  evidence: readonly string[],
): Rule[] {
  const next = rules.map((rule) => ({ ...rule }));
  for (const { kind, number, text } of operations) {
    const rule = number
      ? next[number - 1]
      : next.find((one) => one.text.toLowerCase() === text.toLowerCase());
    if (!rule) next.push({ text, count: 2, evidence });
    else if (kind === 'remove') rule.count -= rules.length >= full.forced ? 3 : 1;
    else
      Object.assign(
        rule,
        { count: rule.count + 1 },
        kind === 'edit' && { text, evidence: [...rule.evidence, ...evidence] },
      );
  }
  return next.filter(({ count }) => count > 0).sort((a, b) => b.count - a.count);
}
