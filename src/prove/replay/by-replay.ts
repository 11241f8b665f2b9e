import { checkingOverseer } from '../../attach/watch/checked.js';
import { ContextOverflow, UnrepeatError } from '../../core/errors.js';
import type { Lesson } from '../../core/lesson.js';
import type { Model, ModelRequest, Reply } from '../../core/model.js';
import type { Overseer } from '../../core/roles.js';
import { type Scope, within } from '../../core/scope.js';
import { clipped } from '../../core/text.js';
import { makeupOf } from '../../lessons/holdout/set-up.js';
import { defaultSeed } from '../../platform/jobs/job-models.js';
import type { CaseRunner } from '../case-runner.js';
import { marksOfTrace } from '../sources.js';
import type { ProofContext } from '../tasks/on-tasks.js';
import { askJudge } from './ask-judge.js';
import { isJudgeable, judgeStep, type StepVerdict } from './judge-step.js';
import { type Moment, stepsBefore, stillNeeded } from './moments.js';
import type { Recordings } from './recordings.js';
import { momentNamed, replayOffers } from './replay-offers.js';
import { conductText, heardBy, requestAt, withArguments } from './request.js';

const unclear: StepVerdict = { passed: null, isBack: false };

/** The model takes one step from a recorded moment. Nothing that it calls is run. */
export function byReplay(
  recordings: Recordings,
  { models, settings }: Pick<ProofContext, 'models' | 'settings'>,
): CaseRunner {
  const { seed = defaultSeed, temperature, instructions } = settings;
  const model = models('actor');
  const judge = settings.evaluatorModel ? models('evaluator') : undefined;
  const guessed = recordings.habits.schemas();

  return {
    way: 'replay',
    offers: (subjects) => replayOffers(subjects, recordings, { seed, hasJudge: judge !== undefined }),

    async attempt(id, arm, { advise, checks }, outer) {
      const recording = await recordings.get(id.split(':')[0] ?? '');
      const moment = recording && momentNamed(id, recording, recordings);
      if (!moment)
        throw new UnrepeatError('The run or its diagnosis has changed. To plan again, add --fresh.');
      const { run, fault } = moment;
      const scope = within(outer, `method:${arm}`, `run:${recording.trace.id}`, `step:${moment.step}`);
      const tools = withArguments(settings.tools ?? run.tools ?? guessed, guessed);
      const request = requestAt(moment, await advise(heardBy(moment), true), model, { instructions, tools });
      const name = run.task.id ?? recording.trace.id.slice(0, 8);
      const reply = await checkedStep(moment, { ...request, temperature }, { model, checks }, scope).catch(
        (error) => {
          if (!(error instanceof ContextOverflow)) throw error;
          scope.emit({ type: 'item_dropped', item: `the replay of ${name}`, reason: error.message });
          return undefined;
        },
      );
      const { passed, isBack } = await verdictOn(moment, reply, { judge, habits: recordings.habits }, scope);
      const needed = stillNeeded(moment);
      const steps =
        instructions === undefined ? run.steps : [{ role: 'system', text: instructions, index: 0 } as const];
      return {
        passed,
        needs: needed && (needed.length > 0 ? 'action' : 'refusal'),
        name,
        marks: marksOfTrace(recording.trace),
        input: clipped(heardBy(moment), 600),
        conduct: clipped(conductText(reply ? [reply] : []), 600),
        types: isBack && fault?.type ? [fault.type] : [],
        recorded: fault ? 'failed' : 'passed',
        tokens: (reply?.usage?.inputTokens ?? 0) + (reply?.usage?.outputTokens ?? 0),
        makeup: makeupOf({ steps, tools: settings.tools ?? run.tools, model: model.name }),
      };
    },
  };
}

/** The checks read all the recorded steps, although the request may have been cut to fit the model. */
function checkedStep(
  moment: Moment,
  request: ModelRequest,
  { model, checks }: { model: Model; checks: readonly Lesson[] },
  scope: Scope,
): Promise<Reply> {
  if (checks.length === 0) return model.generate(request, scope);
  const asRequested: Overseer = (_, ask, own) => ask(request.messages, own);
  const oversee = checkingOverseer(checks, { signal: scope.signal, oversee: asRequested });
  return oversee(
    stepsBefore(moment),
    (messages, own) => model.generate({ ...request, messages }, own),
    scope,
  );
}

async function verdictOn(
  moment: Moment,
  reply: Reply | undefined,
  { judge, habits }: { judge?: Model; habits: Recordings['habits'] },
  scope: Scope,
): Promise<StepVerdict> {
  if (!reply || reply.finish === 'length') return unclear;
  if (reply.finish === 'refusal') return { passed: false, isBack: false };
  if (isJudgeable(moment)) return judgeStep(moment, reply, habits);
  return judge ? askJudge(judge, moment, reply, within(scope, 'judge')) : unclear;
}
