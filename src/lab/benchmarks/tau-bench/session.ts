import { canonical, isObject, type JsonObject } from '../../../core/json.js';
import type { ToolCall } from '../../../core/message.js';
import type { Verdict } from '../../../core/trial.js';
import { transfer } from './common.js';
import { draftOf, entryOf, insist, type Records } from './database.js';
import type { Key } from './files.js';
import type { Domain } from './operation.js';

export const mostTurns = 30;

/** All of a conversation that the reward reads. */
export interface Outcome {
  /** The customer left, or was transferred. */
  ended: boolean;
  /** What reached the customer. Text beside a call does not. */
  replies: string[];
  changes: JsonObject;
}

/** One conversation's database and record. A live attempt and a replay both go through it. */
export interface TauSession {
  /** Throws to reject the call. */
  call(name: string, input: JsonObject): unknown;
  /** Calls that are rejected change nothing. */
  replay(calls: readonly Pick<ToolCall, 'name' | 'arguments'>[]): void;
  tell(reply: string): void;
  end(): void;
  readonly ended: boolean;
  outcome(): Outcome;
}

export function openSession({ operations }: Domain, records: Records): TauSession {
  const { tables, changes } = draftOf(records);
  const replies: string[] = [];
  let ended = false;

  function call(name: string, input: JsonObject): unknown {
    const operation = entryOf(operations, name);
    insist(operation, `There is no tool "${name}".`);
    insist(!ended, 'The conversation is over.');
    // The benchmark ends on a transfer even when its arguments are wrong.
    ended = name === transfer;
    return operation.run(tables, input);
  }

  return {
    call,
    replay(calls) {
      for (const { name, arguments: input } of calls) {
        try {
          if (isObject(input)) call(name, input);
        } catch {}
      }
    },
    tell(reply) {
      if (!ended) replies.push(reply);
    },
    end() {
      ended = true;
    },
    get ended() {
      return ended;
    },
    outcome: () => ({ ended, replies, changes: changes() }),
  };
}

export const callsOf = ({ actions }: Key): Pick<ToolCall, 'name' | 'arguments'>[] =>
  actions.map(({ name, kwargs }) => ({ name, arguments: kwargs }));

/** The official reward. The feedback says which part failed, and never what was wanted. `fresh` is used up. */
export function reward(outcome: Outcome, turns: number, key: Key, fresh: TauSession): Verdict {
  fresh.replay(callsOf(key).filter(({ name }) => name !== transfer));
  const heard = outcome.replies.map((reply) => reply.toLowerCase().replaceAll(',', ''));
  const complaints = [
    !(outcome.ended && turns <= mostTurns) &&
      `The conversation did not come to an end within ${mostTurns} turns.`,
    canonical(outcome.changes) !== canonical(fresh.outcome().changes) &&
      "The records were not left as the customer's request and the policy require.",
    !key.outputs.every((fact) => heard.some((reply) => reply.includes(fact.toLowerCase()))) &&
      'The customer was not told something that they asked for.',
  ].filter(Boolean);
  return complaints.length === 0
    ? { passed: true, judge: 'oracle', score: 1 }
    : { passed: false, judge: 'oracle', score: 0, feedback: complaints.join(' ') };
}
