import { type ReactNode, useEffect, useState } from 'react';
import type { LessonView } from '../../src/browse/lessons.js';
import type { UsedTool } from '../../src/browse/tools.js';
import { Subject } from '../acting/intent.js';
import { useView } from '../api.js';
import { useAsked } from '../asked.js';
import { quoted } from '../format.js';
import { removeCheck } from '../lessons/changes.js';
import { hrefOf, usePlace } from '../location.js';
import { StatusBadge } from '../parts/badge.js';
import { Button } from '../parts/controls.js';
import { Header } from '../parts/layout.js';
import { Loaded } from '../parts/states.js';
import { Backtest } from './backtest.js';
import { Reference } from './check-fields.js';
import { CheckForm } from './check-form.js';
import { useCheckDraft } from './draft.js';
import { checkIn } from './saving.js';
import { mistakeOf, useTried } from './tried.js';

/** `id` is a lesson's, or `new`. */
export function CheckPage({ id }: { id: string }): ReactNode {
  const { answer, error } = useAsked('post /views/checks/tools');
  // The list only helps, so a check can be written without it.
  const [tools, setTools] = useState<UsedTool[]>();
  if (answer ? answer !== tools : error && !tools) setTools(answer ?? []);
  if (!tools) return <p className="muted working">Reading the agent's tools.</p>;
  return id === 'new' ? <Editor tools={tools} /> : <OfLesson id={id} tools={tools} />;
}

function OfLesson({ id, tools }: { id: string; tools: UsedTool[] }): ReactNode {
  const view = useView('lessons/{id}', { id });
  // The form keeps the lesson that it opens on, so that must be no copy from an earlier visit.
  const [isRead, setRead] = useState(false);
  const { mutate } = view;
  useEffect(() => void mutate().finally(() => setRead(true)), [mutate]);
  return <Loaded view={view}>{(lesson) => isRead && <Editor lesson={lesson} tools={tools} />}</Loaded>;
}

function Editor({ lesson: given, tools }: { lesson?: LessonView; tools: UsedTool[] }): ReactNode {
  const { query } = usePlace();
  const [lesson] = useState(given);
  const [firstTool] = useState(query.tool ?? lesson?.tools?.[0] ?? tools[0]?.name ?? '');
  const draft = useCheckDraft(lesson?.id ?? `new ${query.type} ${query.tool}`, {
    tool: lesson?.check ? (lesson.check.tool ?? '') : firstTool,
    stopWhen: lesson?.check?.stopWhen ?? '',
    rule: lesson?.rule ?? '',
  });
  const { fields } = draft;
  const isBlank = fields.stopWhen.trim() === '';
  const tried = useTried(isBlank ? undefined : { ...checkIn(fields), lesson: lesson?.id }, 350);

  return (
    <>
      <Header
        title={lesson ? `The check of ${quoted(lesson.rule)}` : 'Write a check'}
        parent={{ href: hrefOf(['lessons', lesson?.id]), label: lesson ? 'The lesson' : 'Lessons' }}
        badges={given && <StatusBadge status={given.status} />}
        about="A check runs before each call, with no model. If it is true, the agent is told the rule and answers again."
      >
        {given?.check && (
          <Subject state={given.version}>
            <Button onClick={() => removeCheck(given)}>Remove the check</Button>
          </Subject>
        )}
      </Header>
      <div className="columns even check-editor">
        <CheckForm draft={draft} tried={tried} tools={tools} lesson={lesson} type={query.type} />
        <Backtest
          tried={tried}
          instead={
            isBlank
              ? 'As you write, the check is run over your stored runs. Those that it would have stopped are listed here.'
              : mistakeOf(tried) !== undefined && 'The check has a mistake, so there is nothing to test.'
          }
        />
        <Reference tool={fields.tool} tools={tools} />
      </div>
    </>
  );
}
