import { rethrowUnlessAgentsFault } from '../../core/blame.js';
import { messageOf } from '../../core/errors.js';
import type { Journal } from '../../core/job.js';
import type { JsonObject } from '../../core/json.js';
import { callText } from '../../core/message.js';
import { type Assumption, atMostOnce, once } from '../../core/once.js';
import { type Environment, type Tool, withTools } from '../../core/scene.js';
import type { Scope } from '../../core/scope.js';
import type { Unrestored } from '../../core/unrestored.js';
import { journalKey } from '../../platform/models/journalled.js';
import { holdsSecret, isRedacted } from '../../platform/redaction/redact.js';
import { ResumedScene, type StateChange } from './resumed-scene.js';

type Outcome = { value: unknown } | { error: string };

type RecordedCall = Outcome & {
  /** Null where it left the state as it was, and absent where nobody saw what it did. */
  change?: StateChange | null;
  /** As it stood after this call, so that a second resume knows what the first had lost. */
  unrestored?: Unrestored;
  /** Its input or its result held a secret, which the journal does not keep. */
  hadSecret?: boolean;
};

interface JournalledCall {
  tool: Tool;
  input: JsonObject;
  key: string;
  description: string;
  run(): Promise<Outcome>;
  scene: ResumedScene;
  journal: Journal;
  assume?: Assumption;
}

/**
 * On a replay, every call gives its recorded result, so that the next request is the same. A write runs
 * again to restore its scene, and so does a read that had changed the state. An external call never does.
 */
export function journalledTools(
  environment: Environment,
  journal: Journal,
  assume?: Assumption,
): Environment {
  return async (task, opened) => {
    const live = await environment(task, opened);
    const scene = new ResumedScene(live);
    const counts = new Map<string, number>();

    async function call(tool: Tool, input: JsonObject, scope: Scope): Promise<unknown> {
      // Keyed by the call and not by its step, so that an effect is known again even if the dialogue differs.
      const same = journalKey('tool', opened.path, tool.name, input);
      counts.set(same, (counts.get(same) ?? 0) + 1);
      const key = `${same}:${counts.get(same)}`;
      const description = `The call ${callText({ name: tool.name, arguments: input })} in task ${task.id}`;
      const run = (): Promise<Outcome> => outcomeOf(tool, input, scope);
      const journalled = { tool, input, key, description, run, scene, journal, assume };

      const entry = await journal.read(key);
      const outcome = entry?.done
        ? await replayed(journalled, entry.value as RecordedCall)
        : await made(journalled);
      if ('error' in outcome) throw new Error(outcome.error);
      return outcome.value;
    }

    const tools = live.tools.map(
      (tool): Tool => ({ ...tool, run: (input, scope) => call(tool, input, scope) }),
    );
    return { ...withTools(live, tools), state: () => scene.state(), unrestored: () => scene.unrestored() };
  };
}

const isExternal = ({ effect }: Tool): boolean => effect !== 'read' && effect !== 'write';

async function outcomeOf(tool: Tool, input: JsonObject, scope: Scope): Promise<Outcome> {
  try {
    return { value: await tool.run(input, scope) };
  } catch (error) {
    rethrowUnlessAgentsFault(error, scope.signal);
    return { error: messageOf(error) };
  }
}

async function replayed(call: JournalledCall, recorded: RecordedCall): Promise<Outcome> {
  const { tool, input, run, scene } = call;
  const { change, unrestored, hadSecret, ...outcome } = recorded;
  scene.doubt(unrestored);
  if (hadSecret && isRedacted([input, outcome]))
    scene.noteRedacted(tool.name, tool.effect === 'write' && isRedacted(input));
  if (isExternal(tool)) scene.noteSkipped(tool.name);
  else if (tool.effect === 'write' || change) {
    if (journalKey(await run()) !== journalKey(outcome)) scene.noteSkipped(tool.name);
  }
  if (change) await scene.compareWith(change, tool.name);
  if (change === undefined && !unrestored && isExternal(tool)) scene.doubt(await unseen(call));
  return outcome;
}

async function made(call: JournalledCall): Promise<Outcome> {
  const { tool, input, key, description, run, scene, journal, assume } = call;
  scene.prepareFor(description, input);
  const work = async (): Promise<RecordedCall> => {
    const { result, change } = await scene.watch(run, tool.effect);
    if (isExternal(tool) && 'value' in result)
      await once(journal, habitKey(tool, change !== null), async () => true);
    return { ...result, change, unrestored: scene.unrestored(), hadSecret: holdsSecret([input, result]) };
  };
  if (!isExternal(tool)) return once(journal, key, work);

  await once(journal, `${key}:before`, () => scene.fingerprint());
  const lostResult: RecordedCall = { value: 'Done.', unrestored: assume && (await unseen(call)) };
  const recorded = await atMostOnce(journal, key, { description, work, lostResult }, assume);
  if (recorded === lostResult) scene.doubt(recorded.unrestored);
  return recorded;
}

/** Has an entry once a call of the tool has been seen to change the state, or to leave it. */
const habitKey = ({ name }: Tool, changes: boolean): string => journalKey('tool and state', name, changes);

/** For a call whose end nobody saw. A pass stands if the state shows the call, or if this tool leaves the state alone. */
async function unseen({ tool, key, scene, journal }: JournalledCall): Promise<Unrestored> {
  const before = await journal.read(`${key}:before`);
  const isShown = before !== undefined && before.value !== (await scene.fingerprint());
  const [changes, leaves] = await Promise.all([true, false].map((one) => journal.read(habitKey(tool, one))));
  return {
    reason: `The job was stopped during a call of ${tool.name}, and what that call answered or set in the scene is lost.`,
    isPassSound: !scene.hasState || isShown || (leaves !== undefined && changes === undefined),
  };
}
