import pg from 'pg';

/** Gives the query's result, unless the server stops answering first. */
export type WhileAnswering = <T>(client: pg.ClientBase, query: Promise<T>) => Promise<T>;

/**
 * A query may rightly take an hour, and a server that has frozen keeps its connections open. So after each
 * `silenceMs` without a result, the server is asked on a new connection whether it is there at all.
 */
export function whileAnswering(url: string, silenceMs: number): WhileAnswering {
  let asking: Promise<boolean> | undefined;
  const isThere = (): Promise<boolean> => {
    asking ??= greets(url, silenceMs).finally(() => {
      asking = undefined;
    });
    return asking;
  };

  return async (client, query) => {
    const timer = setInterval(() => {
      void isThere().then((there) => {
        if (!there && !isOver) cut(client);
      });
    }, silenceMs).unref();
    let isOver = false;
    try {
      return await query;
    } finally {
      isOver = true;
      clearInterval(timer);
    }
  };
}

/** A refusal is an answer too. */
async function greets(connectionString: string, connectionTimeoutMillis: number): Promise<boolean> {
  const client = new pg.Client({ connectionString, connectionTimeoutMillis }).on('error', () => {});
  try {
    await client.connect();
    void client.end();
    return true;
  } catch (error) {
    return error instanceof pg.DatabaseError;
  }
}

function cut(client: pg.ClientBase): void {
  const silence = Object.assign(new Error('it has stopped answering'), { code: 'ETIMEDOUT' });
  (client as pg.Client).connection.stream.destroy(silence);
}
