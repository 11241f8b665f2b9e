import type { ReactNode } from 'react';
import type { RunView } from '../../src/browse/trajectories.js';
import { credit } from '../format.js';
import { LessonRows } from '../lessons/lesson-rows.js';
import { Card } from '../parts/layout.js';
import { Clamped, Prose } from '../parts/text.js';

export function Reflections({ run }: { run: RunView }): ReactNode {
  const { diagnoses, lessons, source, verdict } = run;
  const model = diagnoses.find(({ author }) => author === 'model');
  const given = source.retry?.reflection.text;
  const later = run.reflections.filter(({ text }) => text !== given).map(({ text }) => text);
  const quotes = (model?.faults[0]?.quotes ?? []).map(
    ({ step, text }) => `${step === undefined ? 'Given' : `Step ${step}`}: “${text}”`,
  );
  const requests = (model?.requests ?? []).map(
    ({ kind, text, outcome }) => `The user ${kind}: ${text} (${outcome})`,
  );
  const levels = [
    ['Micro', 'this run alone', model?.micro],
    ['Quotes', 'found in the run', quotes.join('\n')],
    ['Requests', 'and what became of each', requests.join('\n')],
    ['Merged', 'all three levels', model?.merged],
  ] as const;
  const retries = [
    ['Given', 'for this retry', given],
    ['Written', 'for other attempts at this task', later.join('\n\n')],
  ] as const;
  const notes = [...(verdict?.passed ? [] : levels), ...retries].filter(([, , text]) => text);
  return (
    <>
      {notes.length > 0 && (
        <Card title="Reflections" aside={model && credit(model)} flush>
          {notes.map(([level, scope, text = '']) => (
            <div key={level} className="row">
              <span>
                <strong>{level}</strong> <span className="muted small">{scope}</span>
              </span>
              <Clamped text={text} lines={5}>
                {(shown) => <Prose text={shown} />}
              </Clamped>
            </div>
          ))}
        </Card>
      )}
      {lessons.length > 0 && (
        <Card title="Lessons for these types" aside="The macro level" flush>
          <LessonRows lessons={lessons} />
        </Card>
      )}
    </>
  );
}
