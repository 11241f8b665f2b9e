import type { ReactNode } from 'react';
import type { LessonView } from '../../src/browse/lessons.js';
import { Subject } from '../acting/intent.js';
import { useView } from '../api.js';
import { CheckCard } from '../checks/check-card.js';
import { counted, credit, standing } from '../format.js';
import { useTypeName } from '../frame/context.js';
import { hrefOf, wasLedHere } from '../location.js';
import { Card } from '../parts/layout.js';
import { Sightings } from '../parts/sightings.js';
import { Loaded } from '../parts/states.js';
import { Prose } from '../parts/text.js';
import type { Ways } from './changes.js';
import { Effect } from './effect.js';
import { LessonActions } from './lesson-actions.js';
import { LessonBadges } from './lesson-rows.js';
import { RecallCard } from './recall.js';
import { Versions } from './versions.js';

export function LessonDetail({ id, ...ways }: Ways & { id: string }): ReactNode {
  return (
    <Loaded view={useView('lessons/{id}', { id })} keys="aceprtu">
      {(lesson) => (
        <Subject state={lesson.version} isUnasked={wasLedHere()}>
          <article className="card card-body lesson" aria-label={`Lesson ${id}`}>
            <div className="line">
              <LessonBadges lesson={lesson} />
              <span className="muted small">
                {id} · version {lesson.version} · {credit(lesson)}
              </span>
            </div>
            <Wording lesson={lesson} />
            <Notes lesson={lesson} />
            <div className="line">
              <LessonActions lesson={lesson} {...ways} />
            </div>
          </article>
          <CheckCard lesson={lesson} />
          <RecallCard lesson={lesson} />
          <Effect lesson={lesson} />
          {lesson.versions.length > 1 && <Versions lesson={lesson} />}
          <Card
            title="Evidence"
            aside={lesson.tasks > 0 && `Worked out from ${counted(lesson.tasks, 'task')}`}
            flush
          >
            {lesson.evidence.length === 0 && <p className="row muted">It cites no stored run.</p>}
            <Sightings sightings={lesson.evidence} />
          </Card>
        </Subject>
      )}
    </Loaded>
  );
}

function Wording({ lesson: { when, rule, example, check } }: { lesson: LessonView }): ReactNode {
  return (
    <>
      <p className="rule">
        {when && (
          <span className="muted">
            <Prose text={`When ${when}: `} />
          </span>
        )}
        <Prose text={rule} />
      </p>
      {example && <div className="code prose">{example}</div>}
      {check && (
        <div>
          <p className="muted small">Stops {check.tool ?? 'a reply'} when</p>
          <div className="code prose">{check.stopWhen}</div>
        </div>
      )}
    </>
  );
}

/** What the lesson tells people, and not the agent. */
function Notes({ lesson: { status, reason, type, toolFix, quote } }: { lesson: LessonView }): ReactNode {
  const typeName = useTypeName()(type);
  const facts = {
    'Aims at': typeName && (
      <a href={hrefOf(['types', type])}>
        <Prose text={typeName} />
      </a>
    ),
    [`It ${quote?.stance}`]: quote && `“${quote.line}”, in your prompt`,
    'Better fixed in the tool': toolFix && <Prose text={toolFix} />,
  };
  return (
    <>
      {reason && (
        <p className={`note ${status === 'quarantined' ? 'bad' : 'plain'}`}>
          <Prose text={`It is ${standing(status)}. ${reason}`} />
        </p>
      )}
      <dl className="facts">
        {Object.entries(facts).map(
          ([name, value]) =>
            value && (
              <div key={name}>
                <dt>{name}</dt>
                <dd className="prose">{value}</dd>
              </div>
            ),
        )}
      </dl>
    </>
  );
}
