import { Option } from 'commander';
import type { ShownRun } from '../../browse/show-run.js';
import { UsageError } from '../../core/errors.js';
import type { Store } from '../../core/store.js';
import type { Definition, Invocation, Result } from '../command.js';
import { noRuns } from '../empty-store.js';
import { wholeNumber } from '../options.js';
import { pageOf, terminalWidth } from '../views/page.js';
import { shortId } from '../views/runs.js';

interface Flags {
  limit: number;
  list?: boolean;
  step?: number;
  type?: string;
  note?: string;
}

export const label: Definition<Flags> = {
  usage: 'label [id] [verdict]',
  summary: "Mark runs as passed or failed, and measure how well a model's verdicts agree",
  examples: [
    'label',
    'label --list --limit 20',
    'label 39/3 fail --step 8 --type "Skips the check"',
    'label 39/0 pass',
  ],
  options: () => [
    new Option('--limit <n>', 'how many runs to pick, chosen to differ from each other')
      .argParser(wholeNumber(0))
      .default(10),
    new Option('--list', 'only list the runs that would be picked'),
    new Option('--step <n>', 'the step that went wrong (with an id and `fail`)').argParser(wholeNumber(0)),
    new Option('--type <type>', 'the failure type (with an id and `fail`)'),
    new Option('--note <text>', 'the reason for your verdict (with an id and a verdict)'),
  ],

  async action(invocation) {
    const [id, verdict] = invocation.args as (string | undefined)[];
    const { limit, list, step, type, note } = invocation.options;
    if (verdict === undefined && (step ?? type ?? note) !== undefined) {
      throw new UsageError(
        '--step, --type and --note go with an id and a verdict: unrepeat label ID fail --step 8',
      );
    }
    if (list && id !== undefined)
      throw new UsageError('--list picks the runs itself. Leave out the id, or --list.');
    const passed = verdict === undefined ? undefined : passedIn(verdict);
    const app = await import('../../browse/label.js');
    const store = await invocation.store();
    if (Object.values(await store.traces.count()).every((count) => count === 0)) throw noRuns();
    if (id !== undefined && passed !== undefined) {
      return summary(store, { labelled: [await app.label(store, id, { passed, step, type, note })] });
    }
    const ids = id === undefined ? await app.worthLabelling(store, limit, invocation.scope) : [id];
    if (!list) return summary(store, { labelled: await atKeyboard(store, ids, invocation) });
    const { showRun } = await import('../../browse/show-run.js');
    return summary(store, { picked: await Promise.all(ids.map((one) => showRun(store, one))) });
  },
};

function passedIn(verdict: string): boolean {
  if (/^(pass|fail)(ed)?$/i.test(verdict)) return /^p/i.test(verdict);
  throw new UsageError(`The verdict must be pass or fail, not "${verdict}".`);
}

async function atKeyboard(store: Store, ids: string[], { scope }: Invocation<Flags>): Promise<ShownRun[]> {
  const { keyboard, labelling } = await import('../labelling.js');
  const { ask, close } = keyboard(scope.signal);
  return labelling(store, ids, ask, terminalWidth()).finally(close);
}

async function summary(
  store: Store,
  { labelled = [], picked = [] }: Partial<Record<'labelled' | 'picked', ShownRun[]>>,
): Promise<Result> {
  const [{ judgeAgreement }, { labelView }] = await Promise.all([
    import('../../browse/judge-agreement.js'),
    import('../views/label.js'),
  ]);
  const agreement = await judgeAgreement(store);
  const named = ({ id, trajectory, source }: ShownRun) => ({
    trajectory: id,
    task: trajectory.task.id ?? null,
    trial: source.trial ?? null,
  });
  return {
    json: {
      picked: picked.map(named),
      labelled: labelled.map((run) => ({
        ...named(run),
        passed: run.verdict?.passed,
        fault: run.faults[0] ?? null,
      })),
      agreement,
    },
    text: labelView({ picked, labelled, agreement }, pageOf()),
    next() {
      if (picked[0]) return { purpose: 'Next, label the first:', command: ['label', shortId(picked[0].id)] };
      return labelled.length > 0
        ? { purpose: 'Next, learn from your labels:', command: ['learn'] }
        : undefined;
    },
  };
}
