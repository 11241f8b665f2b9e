import { History } from '../messages/history.js';
import type { ModelCall } from './model-calls.js';
import type { Placed } from './operation.js';

/** The model calls of one agent, and the conversation that they add up to. */
export interface Thread {
  calls: [ModelCall, ...ModelCall[]];
  history: History;
}

/** A call is compared with this many of the latest threads. */
const threadsTried = 50;

/** A call joins the thread whose replies it quotes, even after a handoff, and otherwise that of its own agent. */
export function threadsOf(calls: readonly ModelCall[]): Thread[] {
  const threads: Thread[] = [];
  const byTool = new Map<unknown, Thread[]>();
  for (const call of calls) {
    const peers = byTool.get(call.place.tool) ?? [];
    const latest = peers.slice(-threadsTried);
    const continued = latest.filter(({ history }) => history.isContinuedBy(call.prompt));
    let thread =
      continued.findLast((each) => isOwn(each, call)) ??
      continued.at(-1) ??
      latest.findLast((each) => isOwn(each, call));
    if (thread) thread.calls.push(call);
    else {
      thread = { calls: [call], history: new History() };
      threads.push(thread);
      peers.push(thread);
      if (peers.length === 1) byTool.set(call.place.tool, peers);
    }
    const speaker = agentName(call.place);
    if (speaker) for (const step of call.reply) if (step.role === 'assistant') step.speaker = speaker;
    thread.history.add(call.prompt, call.reply);
  }
  return threads;
}

export const agentName = ({ agent, operation }: Placed): string | undefined =>
  agent?.operation.name || operation.agent;

/** Some frameworks open a new agent span for every turn. Its prompt then asks nothing new. */
function isOwn({ calls }: Thread, { place, prompt }: ModelCall): boolean {
  const last = (calls.at(-1) as ModelCall).place;
  if (last.operation.trace !== place.operation.trace || agentName(last) !== agentName(place)) return false;
  return last.agent === place.agent || !prompt.some(({ role }) => role === 'user');
}

/** The thread that each trace is about: the first that no other called. A lone call outside any agent is a side request. */
export function mainThreads(threads: readonly Thread[]): Map<string, Thread> {
  const owners = new Set(threads.map(({ calls }) => calls[0].place.agent));
  const rank = ({ calls }: Thread): number => {
    const { tool, agent } = calls[0].place;
    if (tool) return 3;
    for (let above = agent?.agent; above; above = above.agent) if (owners.has(above)) return 2;
    return !agent && calls.length === 1 && !calls[0].reply.some((step) => step.calls) ? 1 : 0;
  };
  const main = new Map<string, Thread>();
  for (const { thread } of threads
    .map((each) => ({ thread: each, rank: rank(each) }))
    .sort((a, b) => a.rank - b.rank)) {
    for (const { place } of thread.calls)
      if (!main.has(place.operation.trace)) main.set(place.operation.trace, thread);
  }
  return main;
}
