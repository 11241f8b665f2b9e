import { homedir } from 'node:os';
import type { HostName } from '../../attach/hooks/hosts/index.js';
import { hostSetups } from '../../attach/setup/host-edits.js';
import { install, planUndo, undo } from '../../attach/setup/install.js';
import { type Plan, planFor, plannedLogs } from '../../attach/setup/plan.js';
import { UsageError } from '../../core/errors.js';
import { lessonStatuses } from '../../core/lesson.js';
import { learn } from '../../learn/index.js';
import { checkModelWork, namesModel } from '../../learn/options.js';
import type { LearnReport } from '../../learn/report/fields.js';
import { untrustedLessonsFile } from '../../lessons/team/team-file.js';
import { type Project, projectOf, realPath } from '../../platform/projects/project-of.js';
import { type ImportCounts, importCounting } from '../../traces/import.js';
import type { Invocation, Result } from '../command.js';
import { afterInit } from '../next/after-init.js';
import { forRealStep } from '../next/model.js';
import { modelSettings } from '../options.js';
import { type ProjectFlags, usesStoreOf } from '../project-input.js';
import type { ReadingFlags } from '../reading-options.js';
import { type Outcome, outcomeView, planView, undoView } from '../views/init.js';
import { unread } from '../views/learn.js';
import { modelWork } from '../views/model-work.js';
import { paragraphs, terminalWidth } from '../views/page.js';
import { openTerminal, type Terminal } from './questions.js';
import { reviewCandidates, reviewTeamFile } from './review.js';

export interface InitFlags extends ReadingFlags, ProjectFlags {
  yes?: boolean;
  undo?: boolean;
  host?: HostName[];
}

type Run = Invocation<InitFlags>;
type Sections = string[][];

const textOf = (sections: Sections): string => paragraphs(sections, terminalWidth());

export async function runInit(run: Run): Promise<Result> {
  const { options, scope } = run;
  const project = projectOf('.');
  const canAsk = process.stdin.isTTY && process.stderr.isTTY && !options.yes && !options.dryRun;
  const terminal = canAsk ? openTerminal(scope.signal, terminalWidth()) : undefined;
  try {
    return await (options.undo ? takeOut : setUp)(project, run, terminal);
  } finally {
    terminal?.close();
  }
}

/** The result where the work is not to be done. */
async function unlessAgreed(
  sections: Sections,
  json: object,
  { options }: Run,
  terminal?: Terminal,
): Promise<Result | undefined> {
  const unchanged = { ...json, changed: false };
  if (options.dryRun)
    return {
      json: unchanged,
      text: textOf([...sections, ['Nothing was changed.']]),
      next: () => forRealStep(options),
    };
  if (options.yes) return undefined;
  if (!terminal) {
    const closing = 'Nothing was changed, since there is no terminal to ask at. Add --yes to go ahead.';
    return { json: unchanged, text: textOf([...sections, [closing]]), status: 1 };
  }
  terminal.show(sections);
  if ((await terminal.choose('Go ahead?', ['yes', 'no'], 'no')) === 'yes') return undefined;
  return { json: unchanged, text: 'Nothing was changed.' };
}

function expectFit(project: Project, options: InitFlags): void {
  if (project.checkout === realPath(homedir()))
    throw new UsageError(
      'This is your home folder, whose settings apply to every project. Run `unrepeat init` in one project.',
    );
  if (!usesStoreOf(project, options))
    throw new UsageError(
      "Hooks use the project's own store and its default agent. Run `unrepeat init` with no store or agent set.",
    );
  if (project.store !== projectOf(project.checkout).store)
    throw new UsageError(
      `This folder has a store of its own, and the hooks would use another. Run \`unrepeat init\` in ${project.checkout}.`,
    );
}

async function setUp(project: Project, run: Run, terminal?: Terminal): Promise<Result> {
  const { options } = run;
  expectFit(project, options);
  checkModelWork(modelSettings({ ...options, dryRun: undefined }));
  const plan = await planFor(project, options.host);
  const hasModel = namesModel(options);
  const planned = planView(plan, hasModel ? `${options.reflectorModel ?? options.model}` : undefined);
  const refusal = await unlessAgreed(planned, jsonOf(plan), run, terminal);
  if (refusal) return refusal;

  const { added, skipped, report } = await learnFrom(plan, run);
  const store = await run.store();
  const teamFile = untrustedLessonsFile(project);
  if (terminal && teamFile) await reviewTeamFile(store, teamFile, terminal);
  if (terminal) await reviewCandidates(store, terminal);
  await install(
    plan.project,
    plan.found.map(({ host }) => host),
  );

  const stored = await store.lessons.list();
  const byStatus = lessonStatuses.map((status) => [
    status,
    stored.filter((one) => one.status === status).length,
  ]);
  const outcome: Outcome = {
    added,
    trajectories: report.trajectories,
    lessons: Object.fromEntries(byStatus),
    awaitsTrust: Boolean(untrustedLessonsFile(project)),
  };
  const done = [unread(skipped), modelWork(report), ...outcomeView(plan, outcome)];
  return {
    json: {
      ...jsonOf(plan),
      changed: true,
      ...outcome,
      skipped,
      spent: report.spent,
      stopped: report.stopped,
    },
    text: terminal ? `\n${textOf(done)}` : textOf([...planned.slice(0, -1), ...done]),
    next: () => (report.stopped ? undefined : afterInit(outcome, hasModel)),
    status: report.stopped ? 1 : undefined,
  };
}

async function learnFrom(
  plan: Plan,
  { options, scope, store: open }: Run,
): Promise<Pick<ImportCounts, 'added' | 'skipped'> & { report: LearnReport }> {
  const store = await open();
  const { added, skipped } = await importCounting(store, plannedLogs(plan, scope), scope);
  const report = await learn(store, { ...modelSettings(options), ...scope });
  scope.emit({ type: 'progress_ended' });
  return { added, skipped, report };
}

/** Without the files' text, which may hold keys. */
function jsonOf({ project: { root, store }, found, changes, launcher }: Plan): object {
  return {
    root,
    store,
    launcher,
    hosts: found.map(({ host, home, logs }) => ({ host, home, logs, step: hostSetups[host].step })),
    files: changes.filter(({ before, after }) => before !== after).map(({ file, adds }) => ({ file, adds })),
  };
}

async function takeOut(project: Project, run: Run, terminal?: Terminal): Promise<Result> {
  const changes = await planUndo(project, run.options.host);
  const json = {
    root: project.root,
    files: changes.map(({ file, after }) => ({ file, removed: after === null })),
  };
  const refusal = await unlessAgreed(
    undoView(changes, 'unrepeat init --undo will remove:'),
    json,
    run,
    terminal,
  );
  if (refusal) return refusal;
  await undo(project, run.options.host);
  return {
    json: { ...json, changed: true },
    text: terminal ? 'Done.' : textOf(undoView(changes, 'Removed:')),
  };
}
