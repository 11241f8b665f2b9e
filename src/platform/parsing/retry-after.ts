const unitMs: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const inBody = /(?:"retryDelay":\s*"|(?:retry|try again) (?:in|after) )((?:[\d.]+ ?(?:ms|[smh]))+)/i;

/** The wait that a server asks for, wherever and however it says so. Header names are in lower case. */
export function retryAfterMs(
  headers: Readonly<Record<string, string | undefined>>,
  body: string,
  now = Date.now(),
): number | undefined {
  const after = headers['retry-after'] ?? '';
  // The server's clock, where it tells it, since ours may differ.
  const sent = Date.parse(headers.date ?? '') || now;
  const resets = ['requests', 'tokens']
    .filter((limit) => headers[`x-ratelimit-remaining-${limit}`] === '0')
    .map((limit) => duration(headers[`x-ratelimit-reset-${limit}`]));
  const ms = [
    number(headers['retry-after-ms']),
    number(after) * 1000,
    /\d:\d\d/.test(after) ? Math.max(0, Date.parse(after) - sent) : duration(after),
    number(/;\s*r=0\s*;\s*t=(\d+)/.exec(headers.ratelimit ?? '')?.[1]) * 1000,
    duration(inBody.exec(body)?.[1]),
    Math.max(...resets),
  ].find(Number.isFinite);
  return ms === undefined ? undefined : Math.round(ms);
}

function number(text = ''): number {
  return /^\d+(?:\.\d+)?$/.test(text.trim()) ? Number(text) : Number.NaN;
}

/** Such as `6m0s` or `34.07s`. */
function duration(text = ''): number {
  const parts = [...text.toLowerCase().matchAll(/([\d.]+) ?(ms|[smh])/g)];
  const ms = parts.reduce((total, [, amount, unit = '']) => total + number(amount) * (unitMs[unit] ?? 0), 0);
  return parts.length > 0 ? ms : Number.NaN;
}
