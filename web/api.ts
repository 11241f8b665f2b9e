import useSWR, { mutate, type SWRResponse } from 'swr';
import type { Snapshot } from '../src/browse/page.js';
import type { Api } from '../src/server/api.js';
import { shownAgent } from './agent.js';
import { queryText } from './location.js';
import { keptToken } from './token.js';

type Named<Name> = Name extends `get /views/${infer Path}` ? Path : never;
export type ViewName = Named<keyof Api>;
export type View<Name extends ViewName> = Api[`get /views/${Name}`]['answer'];

/** In a report, every answer is in the page, and nothing can be changed. */
export const snapshot: Snapshot | undefined =
  JSON.parse(document.getElementById('snapshot')?.textContent ?? 'null') ?? undefined;

export class ApiError extends Error {
  /** Zero where no answer came. */
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** The list of agents is the server's, so that it is there even where the address names one that is not. */
function agentHeader(path: string): Record<string, string> {
  const agent = shownAgent();
  return agent && path !== '/views/agents' ? { 'x-unrepeat-agent': encodeURIComponent(agent) } : {};
}

/** Paths are relative, so the UI also works under a reverse proxy's prefix. */
async function request<Answer>(
  method: string,
  path: string,
  body?: BodyInit,
  token = keptToken(),
  signal?: AbortSignal,
): Promise<Answer> {
  if (snapshot) {
    const answer = snapshot.views[path.replace(/\?.*/, '')];
    if (answer === undefined)
      throw new ApiError(404, 'This report does not hold that. `unrepeat serve` shows everything.');
    return answer as Answer;
  }
  const response = await fetch(`api${path}`, {
    method,
    body,
    signal,
    headers: { ...(token && { 'x-unrepeat-token': token }), ...agentHeader(path) },
  }).catch(() => {
    throw new ApiError(0, 'The server cannot be reached. Is `unrepeat serve` still running?');
  });
  const answer = await response.json().catch(() => undefined);
  if (response.ok && answer) return answer;
  throw new ApiError(
    response.status,
    answer?.error?.message ?? `The server answered with status ${response.status}.`,
  );
}

const withId = (path: string, id = ''): string => path.replace('{id}', () => encodeURIComponent(id));

interface Reading<Name extends ViewName> {
  id?: string;
  query?: Api[`get /views/${Name}`]['input'];
  /** Milliseconds until it is read again, or 0 for never. */
  every?: (latest?: View<Name>) => number;
  /** Goes on showing the last answer while another query's is on its way. */
  keeps?: boolean;
}

const usualPace = (): number => 5000;

function useRead<Answer>(path: string, every: (latest?: Answer) => number, keepPreviousData = false) {
  return useSWR<Answer, ApiError>(path, () => request<Answer>('GET', path), {
    refreshInterval: snapshot ? 0 : every,
    keepPreviousData,
    dedupingInterval: 500,
    onErrorRetry(error, _key, _settings, again) {
      if (error.status === 0 || error.status >= 500) setTimeout(again, 3000);
    },
  });
}

export function useView<Name extends ViewName>(
  name: Name,
  { id, query, every = usualPace, keeps }: Reading<Name> = {},
): SWRResponse<View<Name>, ApiError> {
  return useRead(withId(`/views/${name}`, id) + queryText(query), every, keeps);
}

/** As it is now, whatever is on the screen. */
export const readView = <Name extends ViewName>(name: Name, id: string): Promise<View<Name>> =>
  request('GET', withId(`/views/${name}`, id));

export const useApprovals = () => useRead<Api['get /approvals']['answer']>('/approvals', usualPace);

/** For a POST that changes nothing, but may cost money. So it is asked again only when `turn` changes, and never with no input. */
export function useAnswer<Name extends Extract<keyof Api, `post ${string}`>>(
  name: Name,
  input?: Api[Name]['input'],
  turn?: string,
) {
  const body = JSON.stringify(input);
  return useSWR<Api[Name]['answer'], ApiError>(
    input === undefined ? null : [name, body, turn],
    () => request('POST', name.slice('post '.length), body),
    { dedupingInterval: 0, shouldRetryOnError: false, revalidateOnFocus: false },
  );
}

let running: Promise<unknown> = Promise.resolve();
let queued: Promise<unknown> | undefined;

/** One at a time, since SWR drops an answer once a newer request has set off. Those that wait share a turn. */
export function refresh(): Promise<unknown> {
  queued ??= running.then(() => {
    queued = undefined;
    running = mutate((key) => typeof key === 'string');
    return running;
  });
  return queued;
}

/** Whether or not it succeeds, what is on the screen has been read again when it ends. */
export function send<Name extends Exclude<keyof Api, `get ${string}`>>(
  name: Name,
  id?: string,
  input?: Api[Name]['input'],
  token?: string,
): Promise<Api[Name]['answer']> {
  const [method = '', path = ''] = name.split(' ');
  const body = JSON.stringify(input);
  return request<Api[Name]['answer']>(method.toUpperCase(), withId(path, id), body, token).finally(refresh);
}

export type Posted = Extract<keyof Api, `post ${string}`>;

/** For a question that is posted, and changes nothing on the screen. */
export function ask<Name extends Posted>(
  name: Name,
  id: string | undefined,
  input: Api[Name]['input'] | undefined,
  signal: AbortSignal,
): Promise<Api[Name]['answer']> {
  return request('POST', withId(name.slice('post '.length), id), JSON.stringify(input), undefined, signal);
}

/** The screen catches up by itself, so that a folder's many files need not each wait for it. */
export async function upload(name: string, file: File): Promise<Api['post /files/{id}']['answer']> {
  // To `fetch`, a file that cannot be read is the same as a server that cannot be reached.
  await file
    .slice(0, 1)
    .arrayBuffer()
    .catch(() => {
      throw new Error(`${name}: The browser could not read this file.`);
    });
  return request('POST', withId('/files/{id}', name), file);
}
