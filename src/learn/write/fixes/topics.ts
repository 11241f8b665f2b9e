import type { Store } from '../../../core/store.js';
import { isSupported } from '../../../core/taxonomy.js';
import { accounts } from '../../taxonomy/accounts.js';
import { readTaxonomy } from '../../taxonomy/taxonomy.js';

/** A type that needs a fix, with some of its runs, each of another task. */
export interface Topic {
  type: string;
  runs: number;
  cases: { trajectory: string; step: number; reason: string }[];
}

const mostCases = 8;
const mostTopics = 30;
/** A fix is written again once its type has this many times the runs, so that it stays the same from day to day. */
const growthForRewrite = 2;

/** The largest first. */
export async function topicsIn(store: Store): Promise<Topic[]> {
  const taxonomy = await readTaxonomy(store);
  const topics = new Map<string, Topic & { lastTask?: string }>();
  for await (const { head, faults } of accounts(store, taxonomy, { passed: false })) {
    const [cause] = faults;
    if (cause?.type === undefined || !isSupported(cause)) continue;
    const topic = topics.get(cause.type) ?? { type: cause.type, runs: 0, cases: [] };
    topics.set(cause.type, topic);
    topic.runs += 1;
    if (topic.cases.length < mostCases && topic.lastTask !== head.taskKey)
      topic.cases.push({ trajectory: head.id, step: cause.step, reason: cause.reason });
    topic.lastTask = head.taskKey;
  }
  const needsFix = ({ type: id, runs }: Topic): boolean => {
    const type = taxonomy.type(id);
    return type !== undefined && !type.blame && runs >= growthForRewrite * (type.fix?.runs ?? 0);
  };
  const largest = [...topics.values()].sort((a, b) => b.runs - a.runs).slice(0, mostTopics);
  return largest.filter(needsFix).map(({ lastTask: _, ...topic }) => topic);
}
