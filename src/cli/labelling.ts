import { createInterface } from 'node:readline';
import { type Label, label } from '../browse/label.js';
import { expectStep, type ShownRun, showRun } from '../browse/show-run.js';
import { UsageError } from '../core/errors.js';
import type { Store } from '../core/store.js';
import { clipped } from '../core/text.js';
import { add } from '../learn/taxonomy/edits.js';
import { findType } from '../learn/taxonomy/find.js';
import { currentTypes } from '../learn/taxonomy/taxonomy.js';
import { harmless } from './harmless.js';
import { titleOf, transcriptRows } from './views/trajectory.js';

/** Prints the question, and gives the line that was typed, or nothing when the input has ended. */
export type Ask = (question: string) => Promise<string | undefined>;

export function keyboard(signal: AbortSignal): { ask: Ask; close(): void } {
  const input = createInterface({ input: process.stdin, terminal: false, signal });
  const lines = input[Symbol.asyncIterator]();
  return {
    async ask(question) {
      process.stderr.write(harmless(question));
      const line = await lines.next();
      signal.throwIfAborted();
      if (line.done || !process.stdin.isTTY) process.stderr.write('\n');
      return line.done ? undefined : line.value.trim();
    },
    close: () => input.close(),
  };
}

/** Shows each run and stores each answer at once. No verdict or fault is shown first, since that would sway it. */
export async function labelling(
  store: Store,
  ids: readonly string[],
  ask: Ask,
  width: number,
): Promise<ShownRun[]> {
  const labelled: ShownRun[] = [];
  for (const [at, id] of ids.entries()) {
    const run = await showRun(store, id);
    const page = (full: boolean): string =>
      [
        `\n━━ ${at + 1} of ${ids.length}: ${titleOf(run)}\n`,
        ...transcriptRows({ ...run, faults: [] }, { width, full }),
        '\n',
      ].join('\n');
    const choice = await choose(page, ask);
    if (choice === 'quit') break;
    if (choice === 'skip') continue;
    labelled.push(await label(store, id, { passed: choice === 'pass' }));
    const fault = choice === 'fail' && (await askFault(store, run, ask));
    if (fault) labelled.splice(-1, 1, await label(store, id, { passed: false, ...fault }));
  }
  return labelled;
}

const choices = ['pass', 'fail', 'skip', 'quit', 'whole'] as const;

async function choose(
  page: (full: boolean) => string,
  ask: Ask,
): Promise<Exclude<(typeof choices)[number], 'whole'>> {
  for (let shown = page(false); ; ) {
    const answer =
      (await ask(`${shown}[p]ass, [f]ail, [s]kip, [w]hole text, [q]uit? `))?.toLowerCase() ?? 'quit';
    const choice = choices.find((word) => answer && (word.startsWith(answer) || answer === `${word}ed`));
    if (choice && choice !== 'whole') return choice;
    shown = choice ? page(true) : '';
  }
}

async function askFault(store: Store, run: ShownRun, ask: Ask): Promise<Omit<Label, 'passed'> | undefined> {
  const [suspect] = run.faults;
  const hint = suspect
    ? `Suspected: step ${suspect.step}, ${clipped(suspect.typeName ?? suspect.reason, 200)}.\n`
    : '';
  const step = await untilSound(ask, hint, 'Step that went wrong (Enter to skip): ', async (answer) => {
    if (!/^\d+$/.test(answer)) throw new UsageError('Give the number of a step.');
    expectStep(run, Number(answer));
    return Number(answer);
  });
  if (step === undefined) return undefined;

  const types = await currentTypes(store);
  const menu = types.map(({ name }, at) => `${String(at + 1).padStart(4)}  ${clipped(name, 90)}\n`).join('');
  const usual = run.faults.find((fault) => fault.step === step)?.typeName;
  const question = `Type: ? to list, a number, a name, or +NAME for a new one (Enter for ${usual ? `"${clipped(usual, 60)}"` : 'none'}): `;
  const type = await untilSound(ask, '', question, async (answer) => {
    if (answer === '?') throw new UsageError(menu.trimEnd() || 'There are no types yet.');
    if (!answer.startsWith('+')) return (types[Number(answer) - 1] ?? findType(types, answer)).id;
    const name = answer.slice(1);
    return findType(await store.taxonomy.revise(add({ name, definition: '' })), name).id;
  });
  return { step, type, note: (await ask('What went wrong (Enter to skip): ')) || undefined };
}

/** Asks again, with the reason, for as long as `read` finds the answer wrong. An empty answer gives nothing. */
async function untilSound<T>(
  ask: Ask,
  opening: string,
  question: string,
  read: (answer: string) => Promise<T>,
): Promise<T | undefined> {
  for (let remark = opening; ; ) {
    const answer = await ask(remark + question);
    try {
      return answer ? await read(answer) : undefined;
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      remark = `${error.message}\n`;
    }
  }
}
