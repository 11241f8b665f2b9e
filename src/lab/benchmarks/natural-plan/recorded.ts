import { isObject, type JsonObject } from '../../../core/json.js';
import { numbered } from '../../../core/trial.js';
import type { RecordFormat } from '../../../traces/format.js';
import { trajectoryOf } from '../../../traces/trajectory.js';
import { listOf, nameOf, textOf } from '../../../traces/values.js';
import { checked } from '../data-file.js';
import { calendar } from './calendar.js';
import { meeting } from './meeting.js';
import { promptOf } from './puzzle.js';
import { trip } from './trip.js';

/** The data set's files are one object, by id. A copy may have one example to a record. */
export function entriesIn(record: JsonObject): [id: string | undefined, entry: JsonObject][] {
  if ('golden_plan' in record) return [[nameOf(record.id, record.example_id), record]];
  return Object.entries(record).flatMap(([id, entry]) =>
    isObject(entry) && 'golden_plan' in entry ? [[id, entry]] : [],
  );
}

/** By field, such as `pred_5shot_pro`, which holds Gemini 1.5 Pro's answer. */
export function predictionsIn(entry: JsonObject): [by: string, output: string][] {
  return Object.entries(entry)
    .filter(([field]) => /^(pred|output$|response$)/.test(field))
    .map(([field, given]) => [
      field,
      Array.isArray(given) ? listOf(given).map(textOf).join(' ') : textOf(given),
    ]);
}

/** Reads the data set's recorded answers as traces. The files hold no verdict, so each is graded as it is read. */
export const naturalPlanAnswers: RecordFormat = {
  name: 'natural-plan',
  matches: (record) => 'golden_plan' in record || 'golden_plan' in Object(Object.values(record)[0]),
  read: (record) =>
    entriesIn(record).flatMap(([id, entry]) => {
      const puzzle = puzzleOf(entry);
      const example = checked(puzzle.example, entry, `${id ?? 'This'} is not an example of NATURAL PLAN`);
      return predictionsIn(entry).map(([by, output]) => {
        const steps = numbered([
          { role: 'user', text: promptOf(puzzle, example).input },
          { role: 'assistant', text: output },
        ]);
        return {
          source: { format: 'natural-plan', collection: puzzle.name, id: id && `${id}/${by}` },
          trajectory: trajectoryOf(steps, { task: { id }, ending: 'finished' }),
          verdict: example.judge(output),
          reference: { output: example.golden_plan },
        };
      });
    }),
};

function puzzleOf(entry: object) {
  if ('cities' in entry) return trip;
  return 'dist_matrix' in entry ? meeting : calendar;
}
