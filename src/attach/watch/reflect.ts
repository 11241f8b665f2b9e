import { toContext } from '../../core/context.js';
import { UnusableReply } from '../../core/errors.js';
import { type Intervention, isReflection } from '../../core/intervention.js';
import { type Scope, toScope, within } from '../../core/scope.js';
import { errorIn } from '../../learn/examine/error-in.js';
import { isHostile, objectionTo } from '../../learn/write/quarantine.js';
import { clip } from '../../platform/models/fit.js';
import { meanings } from './live-reflector.js';
import type { Moment } from './moment.js';
import type { Watch } from './options.js';

const noteTokens = 250;

const mayReflect = ({ maxReflections }: Watch, { interventions }: Moment): boolean =>
  interventions.filter(isReflection).length < maxReflections;

/** A reflection, if a trigger fires. The first that does is the only one asked. Throws what the models throw. */
export async function reflectionAt(
  watch: Watch,
  moment: Moment,
  scope: Scope,
): Promise<Intervention | undefined> {
  const { steps, interventions } = moment;
  const isAgain = interventions.some((one) => one.step === steps.length && isReflection(one));
  if (isAgain || !mayReflect(watch, moment) || !steps.some(({ role }) => role === 'assistant'))
    return undefined;
  for (const trigger of watch.triggers) {
    const sign = await trigger.sign(steps, scope);
    if (sign) return reflectionOn(watch, moment, { step: steps.length, cause: trigger.name, sign }, scope);
  }
}

async function reflectionOn(
  { reflector }: Watch,
  { steps, tools }: Moment,
  seen: Pick<Intervention, 'step' | 'cause' | 'sign'>,
  scope: Scope,
): Promise<Intervention> {
  const task = { input: steps.find(({ role }) => role === 'user')?.text ?? '' };
  const trajectory = { task, steps, tools, output: '' };
  const verdict = { passed: false, judge: 'tool', feedback: seen.sign.split('\n')[0] } as const;
  const reflection = await reflector?.(
    [{ trajectory, verdict }],
    toContext(toScope(within(scope, 'reflect'))),
  );
  if (!reflection) return { ...seen, note: '', move: 'go-on' };

  const { text, move = 'go-on' } = reflection;
  // A note speaks with the user's voice, which a tool's result must not borrow. Quoting an error is its job, though.
  const trusted = steps.filter(
    ({ role, text, result }) => role !== 'tool' || !isPlainError(text, result?.error),
  );
  const objection = objectionTo(text, trusted);
  if (objection) throw new UnusableReply('malformed', `A reflection was not shown. ${objection}`);
  const next = move === 'go-on' ? '' : `\nNext, ${meanings[move]}.`;
  return { ...seen, note: `Your note on the conversation so far: ${clip(text, noteTokens)}${next}`, move };
}

const isPlainError = (text: string, flagged?: boolean): boolean =>
  text.length < 300 && errorIn(text, flagged) !== undefined && !isHostile(text);

/** Lets the triggers work while the user types. */
export async function anticipate(watch: Watch, moment: Moment, scope: Scope): Promise<void> {
  const last = moment.steps.at(-1);
  if (last?.role !== 'assistant' || last.calls?.length || !mayReflect(watch, moment)) return;
  await Promise.all(watch.triggers.map((trigger) => trigger.anticipate?.(moment.steps, scope)));
}
