import { type ReactNode, type SubmitEvent, useRef } from 'react';
import type { ExplainedLesson } from '../../src/browse/why-recalled.js';
import type { Api } from '../../src/server/api.js';
import { undone } from '../acting/work.js';
import { useAnswer } from '../api.js';
import { counted } from '../format.js';
import { useRowKeys } from '../keys.js';
import { hrefOf, setQuery, usePlace } from '../location.js';
import { StatusBadge } from '../parts/badge.js';
import { Field, KeyHint } from '../parts/controls.js';
import { useDraft } from '../parts/draft.js';
import { Card, Header } from '../parts/layout.js';
import { Loaded } from '../parts/states.js';
import { Prose } from '../parts/text.js';

type Tried = Api['post /views/try']['answer'];

const choices: Record<string, boolean | undefined> = { yes: true, no: false };

/** The request is in the address, so that going back from a lesson shows what it gets now. */
export function TryPage(): ReactNode {
  const { request = '', candidates = '' } = usePlace().query;
  const chosen = choices[candidates];
  const input = request.trim() ? { request, candidates: chosen } : undefined;
  // An undo is the only action that can change a lesson from this page.
  const view = useAnswer('post /views/try', input, undone.use()[0]?.at);
  return (
    <>
      <Header
        title="Try a request"
        parent={{ href: hrefOf(['lessons']), label: 'Lessons' }}
        about="See the advice that a conversation would get with its first message. Nothing is recorded, and no agent is called."
      />
      <RequestForm key={request} request={request} candidates={chosen ?? view.data?.candidates ?? false} />
      {request.trim() && <Loaded view={view}>{(tried) => <Result tried={tried} />}</Loaded>}
    </>
  );
}

function RequestForm({ request, candidates }: { request: string; candidates: boolean }): ReactNode {
  const form = useRef<HTMLFormElement>(null);
  const draft = useDraft(form, `request ${request}`);
  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    draft.forget();
    setQuery({ request: `${new FormData(event.currentTarget).get('request')}` });
  }
  return (
    <form ref={form} className="card card-body" onInput={draft.keep} onSubmit={submit}>
      <Field label="The user's request">
        {(id) => (
          <textarea
            id={id}
            name="request"
            rows={3}
            required
            defaultValue={request}
            onKeyDown={({ key, ctrlKey, metaKey }) =>
              key === 'Enter' && (ctrlKey || metaKey) && form.current?.requestSubmit()
            }
          />
        )}
      </Field>
      <div className="line spread">
        <label className="line top">
          <input
            type="checkbox"
            checked={candidates}
            onChange={({ target }) => setQuery({ candidates: target.checked ? 'yes' : 'no' })}
          />
          Include candidates, which nobody has approved
        </label>
        <button type="submit" className="button primary">
          Show the advice
          <KeyHint>Ctrl ↵</KeyHint>
        </button>
      </div>
    </form>
  );
}

function Result({ tried: { advice, given, leftOut, unlisted, mode } }: { tried: Tried }): ReactNode {
  useRowKeys('lesson');
  return (
    <div className="columns even">
      <div className="stack">
        <Card title="What the agent would read">
          {advice ? (
            <div className="code prose">{advice}</div>
          ) : (
            <p className="muted">It would get no advice.</p>
          )}
          {mode !== 'on' && (
            <p className="note warn">This server's mode is “{mode}”, so for now it adds nothing.</p>
          )}
        </Card>
        {given.length > 0 && (
          <Card title="Given, and why" flush>
            <Reasons lessons={given} />
          </Card>
        )}
      </div>
      {leftOut.length > 0 && (
        <Card title="Left out, and why" flush>
          <Reasons lessons={leftOut} />
          {unlisted > 0 && (
            <p className="row muted">And {counted(unlisted, 'more lesson')}, which came no nearer.</p>
          )}
        </Card>
      )}
    </div>
  );
}

function Reasons({ lessons }: { lessons: readonly ExplainedLesson[] }): ReactNode {
  return lessons.map(({ id, text, status, why }) => (
    <div key={id} className="row">
      <div className="line spread top">
        <a className="row-link plain-weight clamp" href={hrefOf(['lessons', id])}>
          <Prose text={text} />
        </a>
        <StatusBadge status={status} />
      </div>
      <span className="muted small">
        <Prose text={why} />
      </span>
    </div>
  ));
}
