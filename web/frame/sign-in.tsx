import { type ReactNode, type SubmitEvent, useState } from 'react';
import { refresh } from '../api.js';
import { Button, TokenField } from '../parts/controls.js';
import { Header } from '../parts/layout.js';
import { keepToken } from '../token.js';

/** `isAgents` says that the tab has the agent's token, which does not reach the UI's routes. */
export function SignIn({ isAgents }: { isAgents: boolean }): ReactNode {
  const [wasRefused, setRefused] = useState(false);
  async function submit(event: SubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    keepToken(`${new FormData(event.currentTarget).get('token')}`.trim());
    await refresh();
    // With the right token, this form is gone by now.
    setRefused(true);
  }
  return (
    <main className="sign-in">
      <form className="card card-body stack" onSubmit={submit}>
        <Header
          title="This server needs its token"
          about="Give UNREPEAT_REVIEWER_TOKEN if it was started with one, and otherwise UNREPEAT_TOKEN. This tab keeps it until you close it."
        />
        <TokenField label="Token" />
        {(wasRefused || isAgents) && (
          <p className="note bad" role="alert">
            {isAgents
              ? "That is the agent's token. Give the reviewer's."
              : "That is not this server's token."}
          </p>
        )}
        <Button type="submit" look="primary">
          Open
        </Button>
      </form>
    </main>
  );
}
