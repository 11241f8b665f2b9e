import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { writeReport } from '../../browse/report.js';
import type { Scope } from '../../core/scope.js';
import { backtestChecks } from '../../lessons/backtest.js';
import { makePrivateFolder } from '../../platform/files/private-folder.js';
import { openStore } from '../../platform/store/open-store.js';
import { pasteable } from '../next/step.js';
import { pageOf } from '../views/page.js';
import { type LiveSettings, tryLive } from './live.js';
import { learnFromReplies, recordedReplies } from './recorded.js';
import { findingsView, introduction, type Say, title } from './view.js';

const reportFile = '.unrepeat/demo.html';

/** The main job, told as it happens. It keeps only its report, so it starts the same way every time. */
export async function demonstrate(settings: LiveSettings, say: Say, scope: Scope): Promise<object> {
  const page = pageOf();
  const store = await openStore({ location: ':memory:', agent: 'default', blocking: true });
  say(title('1. Why does this agent fail?'));
  say(introduction(page));
  const learned = await learnFromReplies(store, await recordedReplies(), scope);
  const backtest = await backtestChecks(store, { examples: 0, signal: scope.signal });
  say(findingsView(learned, backtest, page));

  makePrivateFolder(dirname(reportFile));
  const { file } = await writeReport(store, { out: reportFile, agent: 'support (made up)' }, scope);
  const closing = [
    '',
    `For your own agent: ${nextCommand()}`,
    `The whole report, to open in a browser: ${pathToFileURL(file)}`,
  ].join('\n');
  say(closing);

  const live = settings.model === 'none' ? undefined : await tryLive(settings, say, scope);
  if (live) say(closing);
  return { learned, backtest, ...live, report: file };
}

/** In a clone, the command is not installed yet. */
function nextCommand(): string {
  const command = pasteable(['learn', './traces', '--model', 'PROVIDER:NAME'], {});
  return process.env.npm_lifecycle_event === 'start' ? `npm install -g . && ${command}` : command;
}
