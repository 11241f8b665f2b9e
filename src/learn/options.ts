import { UsageError } from '../core/errors.js';
import type { Scope } from '../core/scope.js';
import { type EmbedderSettings, embedderIdentity } from '../platform/jobs/job-embedder.js';
import { checkModel } from '../platform/jobs/job-models.js';
import type { Placement } from '../platform/jobs/operation.js';
import type { Detector } from './examine/detector.js';
import type { Effects } from './examine/tool-guide.js';
import type { Slicing } from './taxonomy/slices.js';

/** Which runs a model reads, and what it is shown. */
export interface StudySettings {
  /** Which of SaMuLe's levels may read a task's reference. The default is `micro`. With `none`, the detectors do not either. */
  reference?: 'none' | 'micro' | 'micro+meso';
  /** The model reads every run, however many there are, and merges each one's final reflection, as in the paper. */
  exhaustive?: boolean;
  /** How many failures the model reads in one job, unless `exhaustive`. The default is 200. */
  read?: number;
  /** The same for runs with no verdict. The default is 200. */
  judge?: number;
  /** The model looks at these trajectories alone. */
  only?: readonly string[];
  /** Calls at once. The default is 4. */
  concurrency?: number;
}

export interface DiagnoseOptions
  extends Partial<Pick<Scope, 'signal' | 'emit'>>,
    Pick<StudySettings, 'reference'> {
  /** Says which tools only read and which write. It overrides both declarations and guesses. */
  effects?: Effects;
  /** Run after the built-in ones. */
  detectors?: readonly Detector[];
}

export interface ByModelOptions extends DiagnoseOptions, EmbedderSettings, StudySettings {
  /** Start over, rather than resume an unfinished job. */
  fresh?: boolean;
  /** Estimate the model's work, and do none of it. The detectors still run. */
  dryRun?: boolean;
}

export interface LearnOptions extends Omit<ByModelOptions, 'only'>, Placement {
  /** Asks which types are new, rising or gone. */
  trends?: Slicing;
}

export const namesModel = ({ model = 'none', reflectorModel = model }: ByModelOptions): boolean =>
  reflectorModel !== 'none';

/** Throws for what would otherwise show only after the import and the detectors, which can take minutes. */
export function checkModelWork(given: ByModelOptions): void {
  const options = keyless(given);
  const { model = 'none', reflectorModel = model, evaluatorModel = model, dryRun, exhaustive } = options;
  if (!namesModel(options)) {
    const flag = dryRun ? '--dry-run' : exhaustive && '--exhaustive';
    if (flag)
      throw new UsageError(
        `${flag} applies only when a model is used. Add --model local, or --model PROVIDER:NAME.`,
      );
    return;
  }
  for (const like of new Set([reflectorModel, evaluatorModel]))
    if (like !== 'none') checkModel(like, options);
  embedderIdentity(options);
}

/** A dry run calls nothing, so it needs no key. */
export const keyless = <Options extends ByModelOptions>(options: Options): Options =>
  options.dryRun ? { ...options, apiKey: 'unused' } : options;
