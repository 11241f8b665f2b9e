import { getNodePath, getNodeValue, type JSONPath, type Node } from 'jsonc-parser';
import { UnrepeatError } from '../../core/errors.js';
import { type Json, type JsonObject, leavesOf } from '../../core/json.js';
import type { SettingsEntries } from '../hooks/hosts/host.js';
import { nodeAt, withAdded, withRemoved } from './json-edits.js';
import { launcherName } from './launcher.js';

/** What `init` puts into one file. A missing file is an empty text, and an empty result removes the file. */
export interface Edit {
  /** Relative to the top of the checkout. */
  file: string;
  /** For people, such as "hooks". */
  adds: string;
  /** Changes nothing the second time. Throws where the file cannot take it. */
  add(text: string): string;
  /** Leaves all that is not ours. */
  remove(text: string): string;
}

export const ownMark = 'Written by `unrepeat init`';

export function ownFile(file: string, adds: string, whole: string): Edit {
  return {
    file,
    adds,
    // One that is there may have been adapted, so it stays.
    add: (text) => text || whole,
    remove: (text) => (text === whole ? '' : text),
  };
}

const asObject = (text: string): string => (text.trim() === '' ? '{}\n' : text);

const unlessEmpty = (text: string, required: JsonObject = {}): string =>
  ['{}', JSON.stringify(required)].includes(text.replace(/\s/g, '')) ? '' : text;

export function hookEntries({ file, hooks, required = {} }: SettingsEntries, command: string): Edit {
  return {
    file,
    adds: 'hooks',
    add(given) {
      let text = withoutHandlers(asObject(given), (found) => found !== command);
      for (const [key, value] of Object.entries(required))
        if (value !== undefined && !nodeAt(text, [key])) text = withAdded(text, [key], value);
      for (const [event, entries] of Object.entries(hooks)) {
        // One that was set up by hand counts, or the hook would run twice.
        const isThere = commandsIn(nodeAt(text, ['hooks', event])).some(({ value }) =>
          /unrepeat\S* hook /.test(value),
        );
        for (const entry of isThere ? [] : entries) text = withAdded(text, ['hooks', event, -1], entry);
      }
      return text;
    },
    remove: (text) =>
      unlessEmpty(
        withoutHandlers(asObject(text), () => true),
        required,
      ),
  };
}

function commandsIn(node: Node | undefined): Node[] {
  const [key, value] = node?.type === 'property' ? (node.children ?? []) : [];
  if (key?.value === 'command' && value?.type === 'string') return [value];
  return node?.children?.flatMap(commandsIn) ?? [];
}

function withoutHandlers(text: string, isChosen: (command: string) => boolean): string {
  const found = commandsIn(nodeAt(text, ['hooks'])).find(
    ({ value }) => value.includes(launcherName) && isChosen(value),
  );
  return found ? withoutHandlers(withRemoved(text, getNodePath(found).slice(0, -1)), isChosen) : text;
}

/** A server of this name that somebody else set up stays. */
export function serverEntry(file: string, servers: string, entry: JsonObject): Edit {
  const path: JSONPath = [servers, 'unrepeat'];
  const launchIn = (value: Json): string | undefined =>
    leavesOf(value).find((text) => text.includes(launcherName));
  function ownLaunch(text: string): string | undefined {
    const node = nodeAt(text, path);
    return node && launchIn(getNodeValue(node));
  }
  const without = (text: string): string => (ownLaunch(text) ? withRemoved(text, path) : text);
  return {
    file,
    adds: 'MCP server',
    add(given) {
      if (ownLaunch(asObject(given)) === launchIn(entry)) return given;
      const text = without(asObject(given));
      return nodeAt(text, path) ? text : withAdded(text, path, entry);
    },
    remove: (text) => unlessEmpty(without(asObject(text))),
  };
}

const namesOurServer = /^[\s[]*["']?mcp_servers["']?\s*(?:\.\s*|\][^[]*?^\s*)["']?unrepeat["']?\s*[\].=]/m;

/** A table may be appended to any TOML file, unless its parent is written inline. */
export function serverTable(file: string, [command, ...args]: readonly string[]): Edit {
  const header = '[mcp_servers.unrepeat]';
  const lines = [
    `# ${ownMark}.`,
    header,
    `command = ${JSON.stringify(command)}`,
    `args = ${JSON.stringify(args)}`,
  ];
  const ours = new RegExp(
    String.raw`(?:^\r?\n)?^# ${ownMark}\.\r?\n\[mcp_servers\.unrepeat\]\r?\n(?:\w.*(?:\r?\n)?)*`,
    'm',
  );
  return {
    file,
    adds: 'MCP server',
    add(given) {
      const text = given.includes(JSON.stringify(args)) ? given : given.replace(ours, '');
      if (namesOurServer.test(text)) return text;
      if (/^\s*["']?mcp_servers["']?\s*=/m.test(text))
        throw new UnrepeatError('Its "mcp_servers" is an inline table, so no server can be added to it.');
      const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
      return [...(text ? [text] : []), ...lines, ''].join(lineEnd);
    },
    remove: (text) => text.replace(ours, ''),
  };
}
