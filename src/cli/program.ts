import { createRequire } from 'node:module';
import { Command } from 'commander';
import { compare } from './commands/compare.js';
import { completion } from './commands/completion.js';
import { demo } from './commands/demo.js';
import { diagnose } from './commands/diagnose.js';
import { doctor } from './commands/doctor.js';
import { exportCommand } from './commands/export.js';
import { hook } from './commands/hook.js';
import { importCommand } from './commands/import.js';
import { init } from './commands/init.js';
import { label } from './commands/label.js';
import { learn } from './commands/learn.js';
import { lessons } from './commands/lessons.js';
import { mcp } from './commands/mcp.js';
import { methods } from './commands/methods.js';
import { models } from './commands/models.js';
import { prove } from './commands/prove.js';
import { pull } from './commands/pull.js';
import { reflect } from './commands/reflect.js';
import { report } from './commands/report.js';
import { run } from './commands/run.js';
import { score } from './commands/score.js';
import { serve } from './commands/serve.js';
import { show } from './commands/show.js';
import { store } from './commands/store.js';
import { taxonomy } from './commands/taxonomy.js';
import { train } from './commands/train.js';
import { trust } from './commands/trust.js';
import { worker } from './commands/worker.js';
import { remarkingIfEmpty } from './empty-store.js';
import { firstSteps } from './help.js';
import { register } from './register.js';

const setUpGroup = 'Set up and maintain:';

/** A command's file imports its work only when it runs, which keeps `--help` quick. */
const commandsByJob = {
  'Find and fix what goes wrong:': [remarkingIfEmpty(learn), init, lessons, serve, demo],
  'Look closer:': [
    remarkingIfEmpty(show),
    remarkingIfEmpty(diagnose),
    remarkingIfEmpty(label),
    taxonomy,
    remarkingIfEmpty(report),
  ],
  'Move runs in and out:': [importCommand, pull, remarkingIfEmpty(exportCommand)],
  'Test lessons and compare methods:': [remarkingIfEmpty(prove), run, compare, methods, score, train],
  'Other ways to give an agent its lessons:': [mcp, hook, reflect],
  [setUpGroup]: [doctor, models, store, trust, worker, completion],
};

export function program(): Command {
  const { version, description } = createRequire(import.meta.url)('#package/package.json');
  const root = new Command('unrepeat')
    .description(description)
    .version(version, undefined, 'print the version')
    .helpOption('-h, --help', 'show this help')
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .addHelpText('after', firstSteps)
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride();
  for (const [job, commands] of Object.entries(commandsByJob)) {
    root.commandsGroup(job);
    for (const command of commands) register(root, command);
  }
  return root
    .commandsGroup(setUpGroup)
    .helpCommand('help [command]', "Show a command's options and examples");
}
