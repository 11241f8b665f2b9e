import { Outage } from '../../core/errors.js';
import type { Scope } from '../../core/scope.js';
import { cachePath } from '../../platform/files/cache.js';
import { formatBytes } from '../../platform/files/download.js';
import { fetchLocalModel, missingDownloadBytes } from '../../platform/models/local/index.js';
import { openTerminal } from '../init/questions.js';
import { terminalWidth } from '../views/page.js';
import type { Say } from './view.js';

/** Fetches a local model, once that is announced and, at a terminal, agreed to. Any other model is ready. */
export async function isModelReady(spec: string, say: Say, scope: Scope): Promise<boolean> {
  const [provider, ...rest] = spec.split(':');
  if (provider !== 'local') return true;
  const name = rest.join(':') || undefined;
  try {
    const bytes = await missingDownloadBytes(name);
    if (bytes > 0 && !(await mayDownload(bytes, say, scope))) return false;
    await fetchLocalModel(name, scope);
    return true;
  } catch (error) {
    if (!(error instanceof Outage)) throw error;
    say(`The model could not be downloaded, so the live part is left out.\n${error.message}`);
    say('From a clone, pass these flags like so: npm start -- --model ollama:NAME');
    return false;
  }
}

async function mayDownload(bytes: number, say: Say, { signal }: Scope): Promise<boolean> {
  say(
    `This part runs a model on your machine. It first downloads ${formatBytes(bytes)} into ${cachePath()}.`,
  );
  if (!(process.stdin.isTTY && process.stderr.isTTY)) {
    say('The report above is complete, so you can stop here with Ctrl-C. --model none leaves this part out.');
    return true;
  }
  say('The report above is complete, so you can stop here.');
  const terminal = openTerminal(signal, terminalWidth());
  try {
    return (await terminal.choose('Download it and go on?', ['yes', 'no'], 'no')) === 'yes';
  } finally {
    terminal.close();
  }
}
