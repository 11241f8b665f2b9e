import type { JsonObject } from '../../core/json.js';
import { isList, listOf, nameOf, objectOf, objectsOf } from '../../traces/values.js';
import { CallDeclined, type GuardRules, guardOn } from './guards.js';

const builtIn =
  /(?:^|\.)(web_search|web_fetch|file_search|code_interpreter|code_execution|image_generation|google_search|url_context)/;
const remote = /(?:^|\.)mcp(?:_toolset)?$/;

/** The provider runs some tools itself, before we see the call. Throws if such a call could need approval. */
export function refuseProviderTools(request: JsonObject, rules: GuardRules): void {
  const needsApproval = (name: string): boolean => guardOn(name, rules, {}) === 'approval';
  const tools = objectsOf(request.tools);
  // The AI SDK gives the kind as an id, such as `openai.mcp`.
  const kindOf = ({ type, id }: JsonObject): string => `${`${type}`.startsWith('provider') ? id : type}`;

  for (const tool of tools) {
    const [, kind] = builtIn.exec(kindOf(tool)) ?? [];
    const name = kind && (nameOf(tool.name) ?? kind);
    if (name && needsApproval(name))
      throw new CallDeclined(
        `The provider runs ${name} itself, so its calls cannot wait for approval. Remove the tool, or declare it in \`reads\` or --reads.`,
      );
  }
  const servers = [...tools.filter((tool) => remote.test(kindOf(tool))), ...objectsOf(request.mcp_servers)];
  if (servers.some((server) => allowedBy(server)?.some(needsApproval) ?? true))
    throw new CallDeclined(
      "The provider calls a remote MCP server itself, so those calls cannot wait for approval. Call the server from your agent, or list only unguarded tools in the server's allowed tools.",
    );
}

/** Gives nothing where the server may offer any tool. */
function allowedBy(server: JsonObject): string[] | undefined {
  const settings = {
    ...server,
    ...objectOf(server.args ?? server.tool_configuration ?? server.toolConfiguration),
  };
  const allowed = settings.allowed_tools ?? settings.allowedTools;
  const names = isList(allowed)
    ? allowed
    : listOf(objectOf(allowed).tool_names ?? objectOf(allowed).toolNames);
  return names.length > 0 ? names.map(String) : undefined;
}
