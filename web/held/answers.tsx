import { type ReactNode, useState } from 'react';
import { act, type Outcome } from '../acting/work.js';
import { type ApiError, send } from '../api.js';
import { quoted } from '../format.js';
import { Field, TokenField } from '../parts/controls.js';
import { openDialog } from '../parts/dialog.js';
import { type Fields, FormDialog } from '../parts/form.js';
import { Prose } from '../parts/text.js';
import { callGist } from '../runs/call.js';
import { keepToken } from '../token.js';
import { Deadline, type Held, HeldFacts } from './held.js';

type Answer = { approved: boolean; reason?: string };

const nameOf = ({ call }: Held): string => `\`${callGist(call, 80).replaceAll('`', '')}\``;

/** The agent goes on at once, so this has no undo. */
async function answer(held: Held, { approved, reason }: Answer, token?: string): Promise<Outcome> {
  await send('post /approvals/{id}', held.id, { approved, reason }, token);
  if (approved) return { text: `Let ${nameOf(held)} through.` };
  return { text: `Declined ${nameOf(held)}.${reason ? `\nThe agent was told: ${quoted(reason)}` : ''}` };
}

export function letThrough(held: Held): void {
  act(held.id, `let through ${nameOf(held)}`, () =>
    answer(held, { approved: true }).catch((error: ApiError) => {
      if (error.status !== 403) throw error;
      openDialog(<AnswerForm held={held} approved />);
      return { text: `${nameOf(held)} is still held.` };
    }),
  );
}

export const decline = (held: Held): void => openDialog(<AnswerForm held={held} approved={false} />);

/** Letting a call through comes here only for the token. The tab keeps the one it has until the server takes the new one. */
function AnswerForm({ held, approved }: { held: Held; approved: boolean }): ReactNode {
  const [needsToken, setNeedsToken] = useState(approved);
  async function submit({ reason = '', token }: Fields): Promise<Outcome> {
    const given = { approved, reason: reason.trim() || undefined };
    const outcome = await answer(held, given, token?.trim()).catch((error: ApiError) => {
      if (![401, 403].includes(error.status)) throw error;
      setNeedsToken(true);
      throw new Error(
        token ? "That is not the reviewer's token." : "It is still held. Give the reviewer's token.",
      );
    });
    if (token) keepToken(token.trim());
    return outcome;
  }
  return (
    <FormDialog
      title={approved ? "Answering takes the reviewer's token" : `Decline the call of ${held.call.name}`}
      verb={approved ? 'Let it through' : 'Decline'}
      draft={approved ? undefined : `held ${held.id}`}
      onSubmit={submit}
    >
      {!approved && (
        <Field label="Reason, which the agent is told">
          {(id) => (
            <textarea id={id} name="reason" rows={3} placeholder="What should it do instead? Optional." />
          )}
        </Field>
      )}
      {needsToken && (
        <div className="stack tight">
          <TokenField label="Reviewer's token" />
          <p className="muted">
            <Prose text="It is `UNREPEAT_REVIEWER_TOKEN`, or else the token in the address that `unrepeat serve` printed. This tab keeps it until you close it." />
          </p>
        </div>
      )}
      <div className="held">
        <HeldFacts held={held} />
        <Deadline held={held} />
      </div>
    </FormDialog>
  );
}
