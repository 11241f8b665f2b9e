import { UsageError } from '../../core/errors.js';
import type { Definition } from '../command.js';
import { scripts } from '../completion/scripts.js';

export const completion: Definition = {
  usage: 'completion <shell>',
  summary: 'Print a script that adds tab completion to bash, zsh or fish',
  details: `To install it, add a line to your shell's startup file:
  ~/.bashrc                    eval "$(unrepeat completion bash)"
  ~/.zshrc, after compinit     eval "$(unrepeat completion zsh)"
  ~/.config/fish/config.fish   unrepeat completion fish | source`,
  examples: ['completion bash'],
  ignoresSettings: true,
  async action({ args: [shell] }) {
    const script = Object.entries(scripts).find(([name]) => name === shell)?.[1];
    if (!script)
      throw new UsageError(
        `There is no completion for the shell "${shell}". Choose from: ${Object.keys(scripts).join(', ')}.`,
      );
    return { json: { script }, text: script };
  },
};
