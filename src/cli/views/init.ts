import { homedir } from 'node:os';
import { relative, sep } from 'node:path';
import { hosts } from '../../attach/hooks/hosts/index.js';
import type { Change } from '../../attach/setup/changes.js';
import { hostSetups } from '../../attach/setup/host-edits.js';
import type { Plan } from '../../attach/setup/plan.js';
import type { LessonStatus } from '../../core/lesson.js';
import { counted, table } from './text.js';

/** What `init` did, beside what it planned. */
export interface Outcome {
  trajectories: number;
  added: number;
  lessons: Record<LessonStatus, number>;
  /** The project has committed lessons that are not trusted here. */
  awaitsTrust: boolean;
}

const rows = (cells: readonly string[][]): string[] =>
  table(cells)
    .split('\n')
    .map((row) => `  ${row}`);

const shortened = (path: string): string =>
  (path + sep).startsWith(homedir() + sep) ? `~${path.slice(homedir().length)}` : path;

export function planView({ project, found, changes, launcher }: Plan, model?: string): string[][] {
  const here = (path: string): string => relative(project.checkout, path);
  const reads = found.map(({ host, logs, home }) => [
    hosts[host].title,
    logs > 0 ? counted(logs, 'log') : 'no logs yet',
    `in ${shortened(home)}`,
  ]);
  const writes = changes
    .filter(({ before, after }) => before !== after)
    .map(({ file, before, adds }) => [
      file,
      `${adds.join(' and ')} (${before === null ? 'a new file' : 'added to it'})`,
    ]);
  return [
    [`unrepeat init will read the logs of ${shortened(project.root)}:`, ...rows(reads)],
    [
      'It will write:',
      ...rows([
        [here(project.store), 'the logs and the lessons, ignored by git'],
        [here(launcher), 'the path of unrepeat, ignored by git'],
        ...writes,
      ]),
    ],
    [
      model
        ? `Parts of the logs go to the model ${model}.`
        : 'No model is used, and nothing leaves this machine.',
      'No lesson takes effect until you approve it. `unrepeat init --undo` removes the settings again.',
    ],
  ];
}

export function outcomeView({ found }: Plan, { trajectories, lessons }: Outcome): string[][] {
  const active = lessons.active + lessons.proven;
  return [
    [
      `The hooks are installed. From ${counted(trajectories, 'log')}, ${counted(active, 'lesson is', 'lessons are')} approved and ${counted(lessons.candidate, 'is', 'are')} waiting for your review.`,
    ],
    ['Left to do:', ...found.map(({ host }) => `  ${hosts[host].title}: ${hostSetups[host].step}`)],
    trajectories > 0
      ? ['To find more lessons with no API key, ask your agent to "use the unrepeat skill".']
      : [],
  ];
}

export function undoView(changes: readonly Change[], heading: string): string[][] {
  const cells = changes.map(({ file, after }) => [
    file,
    after === null ? 'the whole file' : 'only its own entries',
  ]);
  return [
    changes.length > 0
      ? [heading, ...rows(cells)]
      : ['There are no settings from `unrepeat init` to remove.'],
    ['Your lessons and the stored logs stay in .unrepeat, which you may delete.'],
  ];
}
