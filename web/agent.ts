/**
 * The agent is in the address before the fragment, so a switch loads the page anew. No answer, form or undo of one
 * agent is then left to act on another.
 */
let shown = new URLSearchParams(location.search).get('agent') || undefined;

/** Undefined until the server has said which is its own, where the address names none. */
export const shownAgent = (): string | undefined => shown;

/** The page keeps to its first agent, even if the server is restarted with another `--agent`. */
export function keepToAgent(agent: string): void {
  shown ??= agent;
}

export const hrefOfAgent = (agent: string, fragment: string): string =>
  `?${new URLSearchParams({ agent })}${fragment}`;
