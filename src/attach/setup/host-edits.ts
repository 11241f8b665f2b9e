import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type HostName, hosts } from '../hooks/hosts/index.js';
import { type Edit, hookEntries, ownFile, serverEntry, serverTable } from './edits.js';
import { hookCommand, type Launcher, serverCommand } from './launcher.js';
import { skill } from './skill.js';

interface HostSetup {
  /** Its folder of settings in a project. */
  folder: string;
  /** Registers the MCP server that this shell line starts. */
  server(line: string, checkout: string): Edit;
  /** What the person still has to do in the host. */
  step: string;
}

const inShell = (line: string): { command: string; args: string[] } => ({
  command: 'sh',
  args: ['-c', line],
});

export const hostSetups: Record<HostName, HostSetup> = {
  'claude-code': {
    folder: '.claude',
    server: (line) => serverEntry('.mcp.json', 'mcpServers', inShell(line)),
    step: 'Start a new session, and allow the MCP server "unrepeat" when it asks.',
  },
  codex: {
    folder: '.codex',
    server: (line) => serverTable('.codex/config.toml', ['sh', '-c', line]),
    step: 'Trust this folder, and accept the hooks in /hooks. They do not run until you do.',
  },
  gemini: {
    folder: '.gemini',
    server: (line) => serverEntry('.gemini/settings.json', 'mcpServers', inShell(line)),
    step: 'Start a new session, and trust this folder if it asks.',
  },
  cursor: {
    folder: '.cursor',
    // Cursor starts a server in no particular folder, and fills in this variable.
    server: (line) =>
      serverEntry('.cursor/mcp.json', 'mcpServers', inShell(`cd "\${workspaceFolder}" && ${line}`)),
    step: 'Trust this workspace, and switch on the MCP server "unrepeat" in its settings.',
  },
  opencode: {
    folder: '.opencode',
    server(line, checkout) {
      const file = existsSync(join(checkout, 'opencode.jsonc')) ? 'opencode.jsonc' : 'opencode.json';
      return serverEntry(file, 'mcp', { type: 'local', command: ['sh', '-c', line] });
    },
    step: 'Restart it, so that it loads the plugin.',
  },
};

export function editsFor(host: HostName, launcher: Launcher, checkout: string): Edit[] {
  const command = hookCommand(launcher, host);
  const settings = hosts[host].settings(command);
  const skills = host === 'claude-code' ? '.claude/skills' : '.agents/skills';
  return [
    'hooks' in settings ? hookEntries(settings, command) : ownFile(settings.file, 'hooks', settings.text),
    hostSetups[host].server(serverCommand(launcher), checkout),
    ownFile(`${skills}/unrepeat/SKILL.md`, 'skill', skill),
  ];
}
