import { UnrepeatError, UsageError } from '../../core/errors.js';
import type { JsonObject } from '../../core/json.js';
import type { Answer, Benchmark, Setup } from '../benchmarks/benchmark.js';
import { recordsIn, namingColumns as taskFields } from '../benchmarks/data-file.js';

export type Recorded = Answer & { file: string; line: number };

type PlainAnswer = Answer & { field?: string };

/** Data sets keep their own key under these names, so they come last, and reading one is remarked on. */
const keyFields = ['code', 'answer'];
const outputFields = [
  'output',
  'completion',
  'prediction',
  'pred',
  'predicted_answer',
  'model_answer',
  'model_output',
  'generation',
  'response',
  'solution',
  ...keyFields,
];

export async function answersIn(
  file: string,
  benchmark: Benchmark,
  setup: Setup & { split?: string },
): Promise<Recorded[]> {
  const answers: Recorded[] = [];
  const read = new Set<string | undefined>();
  let number = 0;
  for await (const { line, record } of recordsIn(file)) {
    const place = `${file}:${line}`;
    number++;
    const recorded = await benchmark.recorded?.(record, { ...setup, place, number });
    const found: PlainAnswer[] = recorded ?? [plainAnswer(record, place)];
    for (const { field, ...answer } of found) {
      answers.push({ ...answer, file, line });
      read.add(field);
    }
  }
  for (const field of keyFields.filter((name) => read.has(name))) {
    const message = `${file}: grading the field "${field}". If that is the data set's answer key, put your answers in "output".`;
    setup.scope.emit({ type: 'warning', message });
  }
  if (answers.length > 0) return answers;
  throw new UnrepeatError(`${file} holds no answers. Give one JSON record for each.`);
}

/** An output of null is an answer that was not given, and fails. */
function plainAnswer(record: JsonObject, place: string): PlainAnswer {
  const fields = new Map(Object.entries(record).map(([name, value]) => [name.trim().toLowerCase(), value]));
  const isPlain = (name: string): boolean => !['undefined', 'object'].includes(typeof fields.get(name));
  const task = taskFields.find(isPlain);
  const field = outputFields.find((name) => isPlain(name) || fields.get(name) === null);
  if (task && field)
    return { task: `${fields.get(task)}`.trim(), output: `${fields.get(field) ?? ''}`, field };
  throw new UnrepeatError(
    `${place} is not an answer. It needs one of ${taskFields.join(', ')}, and one of ${outputFields.join(', ')}.`,
  );
}

export function answersBy(answers: readonly Recorded[], by: string | undefined): Recorded[] {
  const wanted = answers.filter((answer) => (by === undefined ? !answer.isKey : answer.by === by));
  if (wanted.length > 0) return wanted;
  const authors = [...new Set(answers.flatMap((answer) => answer.by ?? []))];
  if (by === undefined)
    throw new UsageError(
      `The files hold only the data set's answer key. To grade that, add --by ${authors[0]}.`,
    );
  throw new UsageError(
    `The files have no answers by "${by}". ${authors.length > 0 ? `Choose from: ${authors.join(', ')}.` : 'Leave out --by.'}`,
  );
}
