import type { Definition } from '../command.js';

/** For the help. `main.ts` goes straight to the hook, since loading the other commands would slow the agent. */
export const hook: Definition = {
  usage: 'hook <host>',
  summary: 'Answer one hook event from a coding agent (`init` sets this up)',
  details:
    'The host is claude-code, codex, gemini, cursor or opencode. The event is read from standard input.',
  examples: ['hook claude-code'],
  runsUntilStopped: true,
  ignoresSettings: true,

  async action({ args }) {
    await (await import('../hook.js')).runHook(args as string[]);
    return { json: undefined, text: '' };
  },
};
