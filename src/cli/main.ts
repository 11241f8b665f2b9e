#!/usr/bin/env node
// Each is imported on demand, so that a hook loads none of the other commands.
const [command, ...words] = process.argv.slice(2);

if (command === 'hook' && !words.includes('--help') && !words.includes('-h')) {
  const { runHook } = await import('./hook.js');
  await runHook(words);
} else if (command === '__complete') {
  const [{ completionsFor }, { program }] = await Promise.all([
    import('./completion/complete.js'),
    import('./program.js'),
  ]);
  process.stdout.write(`${await completionsFor(program(), words[0] ?? '')}\n`);
} else {
  await import('./command-line.js');
}

export {};
