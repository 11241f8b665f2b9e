import { UsageError } from '../../../core/errors.js';
import { type Scope, toScope, within } from '../../../core/scope.js';
import { clipped } from '../../../core/text.js';
import { type ModelLike, toModel } from '../../../platform/models/to-model.js';
import { asking } from './policy.js';
import { callIn, firstProgram } from './program.js';

export interface Scored {
  input: string;
  output: string;
  passed: boolean;
}

export interface Version {
  source: string;
  /** Of the validation tasks. */
  passed: number;
  tasks: number;
  /** False where it was rolled back. */
  kept: boolean;
}

type ReportedVersion = Version & { report: string };

export interface EvolveOptions {
  /** Runs a program on the same tasks, in the same order. Every second one is for validation, and the program never reads how it did on those. */
  score(source: string, scope: Scope): Promise<readonly Scored[]>;
  /** What the improver's `ask` reaches. */
  model: ModelLike;
  /** The default is 3. */
  rounds?: number;
}

/** Gödel Agent (Yin et al., 2024). Gives every version, of which the last that was kept is the result. */
export async function evolve(
  { score, model, rounds = 3 }: EvolveOptions,
  given: Partial<Scope> = {},
): Promise<Version[]> {
  const scope = toScope(given);
  const ask = asking(toModel(model), 1500);
  const versions: ReportedVersion[] = [];
  const kept = () => versions.filter((version) => version.kept);

  async function tried(source: string): Promise<string> {
    const results = await score(source, within(scope, `version:${versions.length + 1}`));
    const { version, news } = judgeVersion(source, results, kept().at(-1));
    versions.push(version);
    return news;
  }

  let news = await tried(firstProgram);
  for (let round = 1; round <= rounds; round++) {
    const { source, report } = kept().at(-1) as ReportedVersion;
    const inputs = [source, `Round ${round}. ${report}\n${news}`.trim()];
    // A version whose improver is broken is repaired by the one before it.
    for (const [back, improver] of kept().toReversed().entries()) {
      const next = await callIn(
        improver.source,
        'improve',
        inputs,
        { ask },
        within(scope, `round:${round}`, `improver:${back}`),
      );
      if ('value' in next) {
        const isNew = !versions.some((one) => one.source.trim() === next.value.trim());
        news = isNew ? await tried(next.value) : 'Your last change was nothing new.';
        break;
      }
      news = `The improver failed: ${next.error}`;
      inputs[1] += `\n${news}`;
    }
  }
  return versions.map(({ report: _, ...version }) => version);
}

/** Keeps the first version, and any that does as well as the last one kept. `news` tells the improver of a rollback. */
function judgeVersion(
  source: string,
  results: readonly Scored[],
  lastKept?: Version,
): { version: ReportedVersion; news: string } {
  const shown = results.filter((_, at) => at % 2 === 0);
  const validation = results.filter((_, at) => at % 2 === 1);
  if (validation.length === 0)
    throw new UsageError(
      `godel validates on every second training task, so it needs at least 2, and has ${results.length}. Give it more, as with --train 10.`,
    );
  const passed = validation.filter((one) => one.passed).length;
  const crashes = results.every(({ output }) => output.startsWith('The policy failed:'));
  const toMatch = lastKept?.passed ?? 0;
  // A tie at nothing cannot show that the change did no harm.
  const kept = !lastKept || (!crashes && passed >= Math.max(1, toMatch));
  const version = { source, passed, tasks: validation.length, kept, report: reportOn(shown) };
  if (kept) return { version, news: '' };
  const reason = passed < toMatch ? 'did worse' : 'did no better';
  const crash = crashes ? ` ${clipped(shown[0]?.output ?? '', 300)}` : '';
  return { version, news: `Your last change was rolled back, since it ${reason}.${crash}` };
}

function reportOn(results: readonly Scored[]): string {
  const failures = results.filter(({ passed }) => !passed);
  const examples = failures
    .slice(0, 3)
    .map(({ input, output }) => `Failed: ${clipped(input, 400)}\nIts answer: ${clipped(output, 200)}`);
  return [`It solved ${results.length - failures.length} of ${results.length} tasks.`, ...examples].join(
    '\n',
  );
}
