import type { Message } from '../../../core/message.js';
import type { Model } from '../../../core/model.js';
import type { StoredTrace } from '../../../core/store.js';
import type { Fault } from '../../../core/taxonomy.js';
import { clip, estimateTokens } from '../../../platform/models/fit.js';
import { quoted } from '../../../platform/models/transcript.js';
import { messagesOf } from '../../model/messages.js';
import { referenceLines, setUpText, shortRunText } from '../../model/whole-run.js';
import { readerInstructions } from './answer.js';
import { partsOf } from './parts.js';

export interface RunToRead {
  trace: StoredTrace;
  /** What the detectors blamed. */
  findings: readonly Fault[];
}

export interface ReadingRequest {
  messages: Message[];
  maxTokens: number;
}

const answerTokens = 1000;
const mostFindings = 4;
/** For the schema, the notes on each run, and a second try's list of problems. */
const spareTokens = 700;
/** For all the passed runs together. */
const mostComparisonTokens = 6000;
const leastRoom = 600;

/** One request for runs that share a prompt and tools, or several for one run that does not fit the model. */
export function requestsFor(
  model: Model,
  runs: readonly RunToRead[],
  passed: readonly StoredTrace[],
): ReadingRequest[] {
  const [first] = runs;
  if (!first) return [];
  const maxTokens = Math.min(answerTokens * runs.length, Math.floor(model.contextSize / 6));
  const whole = Math.max(
    leastRoom,
    model.contextSize - estimateTokens(readerInstructions) - maxTokens - spareTokens,
  );
  const setUp = setUpText(first.trace.trajectory, whole);
  const room = whole - estimateTokens(setUp);
  const notes = runs.map((run) => notesOn(run, room / 8 / runs.length));
  const parts = runs.map(({ trace }) => partsOf(trace.trajectory, room - estimateTokens(notes.join('\n'))));

  function request(texts: readonly string[], question: string): ReadingRequest {
    const shown = texts.map((text, at) => `Run ${at + 1}. ${notes[at]}\n${quoted('run', text)}`);
    const left = room - estimateTokens(shown.join('\n'));
    const text = [...comparisons(passed, Math.min(left, mostComparisonTokens)), ...shown, question].join(
      '\n\n',
    );
    return { messages: messagesOf(readerInstructions, setUp, text), maxTokens };
  }
  if (runs.length > 1) {
    const question = `Answer for each of runs 1 to ${runs.length}. A cause may show only across them, or beside the runs that passed.`;
    return [
      request(
        parts.map((texts) => texts.join('\n')),
        question,
      ),
    ];
  }
  return (parts[0] ?? []).map((text, at, { length }) =>
    request([text], length > 1 ? partQuestion(at, length) : 'Answer for run 1.'),
  );
}

const partQuestion = (at: number, count: number): string =>
  `Answer for run 1. It is long, so this is only part ${at + 1} of ${count}. Name a fault only if it is in this part, and could decide the outcome. Otherwise say "cannot tell", or "nobody" if the run has no verdict and all in this part went right.`;

function notesOn({ trace: { verdict, reference }, findings }: RunToRead, tokens: number): string {
  const unmet = Object.entries(verdict?.constraints ?? {}).flatMap(([name, met]) => (met ? [] : name));
  const comment = [verdict?.feedback, unmet.length > 0 && `Not met: ${unmet.join(', ')}`]
    .filter(Boolean)
    .join('\n');
  const seen = findings.slice(0, mostFindings).map(({ step, reason }) => `Step ${step}: ${reason}`);
  const note = (label: string, text: string): string => quoted(label, clip(text, tokens));
  return [
    verdict?.passed === false ? 'It is marked as failed.' : 'It has no verdict.',
    comment && note('comment', comment),
    reference &&
      `This is one right solution, though others may be right too.\n${note('reference', referenceLines(reference))}`,
    seen.length > 0 &&
      `Simple detectors noted this. It may be harmless, or only a symptom.\n${note('findings', seen.join('\n'))}`,
  ]
    .filter(Boolean)
    .join('\n');
}

function comparisons(passed: readonly StoredTrace[], tokens: number): string[] {
  if (passed.length === 0 || tokens < leastRoom) return [];
  const runs = passed.map(({ trajectory }) =>
    quoted('passed run', shortRunText(trajectory, (tokens - 100) / passed.length - 20)),
  );
  return [
    'These like runs passed. They are only for comparison: do not answer for them, or quote them.',
    ...runs,
  ];
}
