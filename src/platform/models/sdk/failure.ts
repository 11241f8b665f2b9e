import { ContextOverflow, messageOf, Outage, type OutageKind } from '../../../core/errors.js';
import { isObject } from '../../../core/json.js';
import type { Reply } from '../../../core/model.js';
import { retryAfterMs } from '../../parsing/retry-after.js';

/** What a failed call told us. No status means that no response came. */
export interface Failure {
  status?: number;
  headers: Readonly<Record<string, string | undefined>>;
  body: string;
  /** The server's own words, or else the error's. */
  said: string;
  /** The network's error codes and messages. */
  causes: string;
}

/** Who failed, and what only its maker knows about mending it. */
export interface Service {
  name: string;
  /** Never shown in a message. */
  key?: string;
  fixes?: { key?: string; missing?: string; unreachable?: string };
}

const overflows = [
  /context.length.exceeded|exceed.context.(?:size|limit)|(?:exceeds?|longer than|greater than) the (?:\w+ )?context/i,
  /maximum (?:context|prompt|input) length|(?:prompt|input) is too long|input token count.*exceeds/i,
  /reduce the length of the messages|request.too.large|too large to process|max_tokens_per_request/i,
];
const filtered = /content (?:management|filtering) policy|flagged as potentially violating/i;
const unparsed = /^(?:tool_use_failed|json_validate_failed|error parsing tool call)/;
/** Narrow, since messages about passing limits mention quotas and billing too. */
const quota = /insufficient.(?:quota|credits|balance)|credit balance|billing.hard.limit|API usage limits/i;
const lastingLimit = /per.?day|limit: 0\b/i;
const noTools =
  /not support (?:tools|tool|function)|tools? .{0,30}not supported|--jinja|--enable-auto-tool-choice/i;
const badKey = /api.key.(?:not valid|invalid)/i;
const anotherModel = 'Fix what the error names, or use another model.';
const timedOut = /TIMEOUT|TIMEDOUT|TimeoutError/;
const cutOffLine = /\bE(?:CONN|PIPE|NOTFOUND|AI_AGAIN)|UND_ERR|fetch failed|Cannot connect/;

/** Reads the AI SDK's errors by their shape, since each SDK release has classes of its own. */
export function toFailure(error: unknown): Failure {
  const chain: Record<string, unknown>[] = [];
  for (let link = error; isObject(link) && chain.length < 6; link = link.cause) chain.push(link);
  const field = (name: string): unknown => chain.find((link) => link[name] !== undefined)?.[name];
  const body = String(field('responseBody') ?? '');
  const reported = reportedError(body);
  const status = field('statusCode') as number | undefined;
  // Some gateways report the real status inside a 200.
  const inner = Number(reported.code);
  return {
    status: status === 200 && inner >= 400 && inner < 600 ? inner : status,
    headers: (field('responseHeaders') ?? {}) as Failure['headers'],
    body,
    said: reported.message ?? (body.trim() || messageOf(error)),
    causes: chain
      .map((link) => `${link.name} ${link.code} ${link.responseBody ? '' : link.message}`)
      .join(' '),
  };
}

/** The SDK's error is not kept as a cause, since it holds the whole prompt and may hold the key. */
export function toError(failure: Failure, service: Service): Outage | ContextOverflow {
  const said = printable(failure.said, service.key);
  const status = failure.status && failure.status !== 200 ? `HTTP ${failure.status}: ` : '';
  const tell = (what: string, fix = ''): string =>
    `${service.name} ${what} (${status}${said}). ${fix}`.trim();
  if (isOverflow(failure)) {
    return new ContextOverflow(tell('found the prompt too long', 'Set a smaller context size.'));
  }
  const [kind, what, fix] = explain(failure, service.fixes);
  return new Outage(kind, tell(what, fix), { retryAfterMs: retryAfterMs(failure.headers, failure.body) });
}

export function isOverflow({ status, said, body }: Failure): boolean {
  return status === 413 || overflows.some((sign) => sign.test(`${said} ${body}`));
}

/**
 * Some servers answer with an error where a filter refused, or where they could not parse what the model wrote.
 * The same request would fail again, so as an outage, one task would keep its whole job from ever finishing.
 */
export function replyIn({ status, said, body }: Failure): Reply | undefined {
  if (status !== 400 && status !== 500) return undefined;
  const { code, written = '' } = reportedError(body);
  if (code === 'content_filter' || filtered.test(said)) return { text: '', calls: [], finish: 'refusal' };
  if (unparsed.test(`${code}`) || unparsed.test(said)) return { text: written, calls: [], finish: 'stop' };
  return undefined;
}

function explain(failure: Failure, fixes: Service['fixes'] = {}): [OutageKind, string, string?] {
  const { status, causes } = failure;
  const text = `${failure.said} ${failure.body}`;
  if (status === 402 || quota.test(text) || (status === 429 && lastingLimit.test(text))) {
    return ['quota', 'is out of quota', 'Add credit or wait for the quota to renew, then run this again.'];
  }
  if (noTools.test(text)) {
    return [
      'rejected',
      'does not support tools',
      'Enable tool calls on its server, or use text actions or another model.',
    ];
  }
  if (status === 429) return ['throttled', 'is rate limited'];
  if (status === 401 || status === 403 || badKey.test(text)) {
    return ['rejected', 'refused the key', fixes.key ?? 'Check the key.'];
  }
  if (status === 404) return ['rejected', 'was not found', fixes.missing ?? "Check the model's name."];
  if (status === 408 || status === 504 || timedOut.test(causes)) return ['timeout', 'timed out'];
  if (status && status !== 501 && (status >= 500 || status === 409))
    return ['overloaded', 'is overloaded or failing'];
  if (status && status >= 400) return ['rejected', 'rejected the request', anotherModel];
  if (status && status >= 300)
    return ['rejected', 'redirects elsewhere', 'Give the final address as the base URL.'];
  if (cutOffLine.test(causes)) return ['unreachable', 'cannot be reached', fixes.unreachable];
  if (status || /InvalidResponseData/.test(causes)) {
    return ['unreachable', "sent something that is not a model's reply", fixes.unreachable];
  }
  return ['rejected', 'could not be called', anotherModel];
}

function reportedError(body: string): { message?: string; code?: unknown; written?: string } {
  try {
    const [parsed] = [JSON.parse(body)].flat();
    const error = parsed.error ?? parsed;
    const message = [error, error.message, error.detail].find((part) => typeof part === 'string');
    const written = typeof error.failed_generation === 'string' ? error.failed_generation : undefined;
    return { message, code: error.code, written };
  } catch {
    return {};
  }
}

/** One short line with no key and nothing that a terminal would obey. */
function printable(text: string, key?: string): string {
  return (key ? text.replaceAll(key, '[key]') : text)
    .replace(/\b(?:sk-|AIza|Bearer )[\w*.-]{8,}/g, '[key]')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .slice(0, 300)
    .replace(/\.$/, '');
}
