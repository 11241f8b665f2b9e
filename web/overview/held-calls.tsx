import { type ReactNode, useState } from 'react';
import { type ApiError, send, useApprovals } from '../api.js';
import { moment } from '../format.js';
import { Button, TokenField } from '../parts/controls.js';
import { FormDialog } from '../parts/dialog.js';
import { Card } from '../parts/layout.js';
import { Prose } from '../parts/text.js';
import { tell, useWork } from '../parts/toast.js';
import { Call } from '../runs/call.js';
import { keepToken } from '../token.js';

interface Decision {
  id: string;
  approved: boolean;
}

async function decide({ id, approved }: Decision, token?: string): Promise<{ text: string }> {
  await send('post /approvals/{id}', id, { approved }, token);
  return { text: approved ? 'The call goes ahead.' : 'The call was declined.' };
}

/** An agent waits on each of these, so they come first on the page. */
export function HeldCalls(): ReactNode {
  const held = useApprovals().data?.approvals ?? [];
  const [isBusy, start] = useWork();
  const [refused, setRefused] = useState<Decision>();
  const answer = (id: string, approved: boolean): void =>
    start(() =>
      decide({ id, approved }).catch((error: ApiError) => {
        if (error.status !== 403) throw error;
        setRefused({ id, approved });
        return undefined;
      }),
    );
  if (held.length === 0) return null;
  return (
    <Card title="Calls that a guard holds for you" flush>
      {held.map(({ id, call, lessons, since, conversation }) => (
        <div key={id} className="row">
          <Call call={call} />
          {lessons.map((text) => (
            <p key={text} className="muted">
              <Prose text={text} />
            </p>
          ))}
          <div className="line">
            <Button look="primary" disabled={isBusy} onClick={() => answer(id, true)}>
              Let it through
            </Button>
            <Button disabled={isBusy} onClick={() => answer(id, false)}>
              Decline
            </Button>
            <span className="muted small">
              Since {moment(since)}
              {conversation && `, in ${conversation}`}
            </span>
          </div>
        </div>
      ))}
      {refused && held.some(({ id }) => id === refused.id) && (
        <AskForToken decision={refused} onClose={() => setRefused(undefined)} />
      )}
    </Card>
  );
}

/** The tab keeps the token that it has until the server has taken the new one. */
function AskForToken({ decision, onClose }: { decision: Decision; onClose(): void }): ReactNode {
  async function submit({ token = '' }: Record<string, string>): Promise<void> {
    const message = await decide(decision, token.trim()).catch((error: ApiError) => {
      throw [401, 403].includes(error.status) ? new Error("That is not the reviewer's token.") : error;
    });
    keepToken(token.trim());
    tell(message);
  }
  return (
    <FormDialog
      title="Answering takes the reviewer's token"
      verb={decision.approved ? 'Let it through' : 'Decline'}
      onSubmit={submit}
      onClose={onClose}
    >
      <p className="muted">
        <Prose text="It is `UNREPEAT_REVIEWER_TOKEN`, or else the token in the address that `unrepeat serve` printed. This tab keeps it until you close it." />
      </p>
      <TokenField label="Reviewer's token" />
    </FormDialog>
  );
}
