import { type ReactNode, type SubmitEvent, useState } from 'react';
import { refresh } from '../api.js';
import { Button, Field } from '../parts/controls.js';
import { Header } from '../parts/layout.js';
import { remember } from '../remembered.js';

export function SignIn(): ReactNode {
  const [wasRefused, setRefused] = useState(false);
  async function submit(event: SubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    remember('sessionStorage', 'token', `${new FormData(event.currentTarget).get('token')}`.trim());
    await refresh();
    // With the right token, this form is gone by now.
    setRefused(true);
  }
  return (
    <main className="sign-in">
      <form className="card card-body stack" onSubmit={submit}>
        <Header
          title="This server needs its token"
          about="It was started with UNREPEAT_TOKEN or --token. This tab keeps it until you close it."
        />
        <Field label="Token">
          {(id) => (
            <input
              id={id}
              name="token"
              type="password"
              required
              pattern="\s*[!-~]+\s*"
              autoComplete="current-password"
            />
          )}
        </Field>
        {wasRefused && (
          <p className="note bad" role="alert">
            That is not this server's token.
          </p>
        )}
        <Button type="submit" look="primary">
          Open
        </Button>
      </form>
    </main>
  );
}
