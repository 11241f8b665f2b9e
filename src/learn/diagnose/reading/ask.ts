import type { Model } from '../../../core/model.js';
import { type Scope, within } from '../../../core/scope.js';
import type { StoredTrace } from '../../../core/store.js';
import { askOnce } from '../../../platform/models/ask.js';
import { withNote } from '../../../platform/models/fit.js';
import { imagesNear, whereSeen } from '../../model/images.js';
import { eachInTurn } from '../../model/ledger.js';
import { answers } from './answer.js';
import { type ReadingRequest, type RunToRead, requestsFor } from './request.js';
import { type Verified, verified } from './verify.js';

/** Either a checked answer, or why there is none. */
export type Reading = Verified | { answer?: undefined; problems: string[] };

/** For each run, a reading of each of its parts. What fails the checks is sent back once. */
export async function readingsOf(
  model: Model,
  runs: readonly RunToRead[],
  passed: readonly StoredTrace[],
  scope: Scope,
): Promise<Reading[][]> {
  const byPart = await eachInTurn(requestsFor(model, runs, passed), async (request, at) => {
    const inner = within(scope, `part ${at + 1}`);
    const first = await ask(model, request, runs, inner);
    if (first.every(({ problems }) => problems.length === 0)) return first;
    const again = { ...request, messages: withNote(request.messages, complaint(first)) };
    const second = await ask(model, again, runs, within(inner, 'again'));
    return first.map((reading, run) => better(reading, second[run] as Reading));
  });
  return runs.map((_, run) => byPart.map((readings) => readings[run] as Reading));
}

async function ask(
  model: Model,
  request: ReadingRequest,
  runs: readonly RunToRead[],
  scope: Scope,
): Promise<Reading[]> {
  const pictures = runs.flatMap(({ trace, findings }) =>
    imagesNear(
      trace.trajectory.steps,
      findings.map(({ step }) => step),
    ),
  );
  const reply = await whereSeen(model, pictures, scope, (images) => {
    const messages = request.messages.map((message, at, { length }) =>
      at === length - 1 ? { ...message, images } : message,
    );
    return askOnce(model, answers, { ...request, messages }, scope);
  });
  if (!('value' in reply)) return runs.map(() => ({ problems: [reply.problem] }));
  return runs.map(({ trace }, at) => {
    const answer = reply.value.runs.find(({ run }) => run === at + 1 || runs.length === 1);
    return answer ? verified(answer, trace) : { problems: ['It was left out.'] };
  });
}

function complaint(readings: readonly Reading[]): string {
  const lines = readings.flatMap(({ answer, problems }, at) => {
    const said = answer
      ? ` You said: ${JSON.stringify({ cause: answer.cause, atFault: answer.atFault, step: answer.step })}`
      : '';
    return problems.length > 0 ? `Run ${at + 1}: ${problems.join(' ')}${said}` : [];
  });
  return `An earlier answer failed these checks.\n${lines.join('\n')}\nAnswer again in full, for these runs only. Copy each quote letter for letter from the step that you name. If the run does not bear the cause out, change the cause, or say "cannot tell".`;
}

const stands = (reading: Reading): boolean =>
  reading.answer !== undefined && Boolean(reading.fault ?? reading.isRight);

/** A second answer replaces one that had problems, unless it is worth less. */
function better(first: Reading, second: Reading): Reading {
  if (first.problems.length === 0 || second.answer === undefined) return first;
  return stands(first) && !stands(second) && second.problems.length > 0 ? first : second;
}
