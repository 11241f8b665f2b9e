/** The sum of the samples whose line matches. */
export async function metric(url: string, sign: string | RegExp, headers: Record<string, string> = {}) {
  const lines = (await (await fetch(`${url}/metrics`, { headers })).text()).split('\n');
  const samples = lines.filter((line) => !line.startsWith('#') && line.match(sign));
  return samples.reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
}

export async function readiness(url: string) {
  const response = await fetch(`${url}/readyz`);
  return { code: response.status, ...((await response.json()) as object) };
}

/** Throws unless every line is JSON. */
export const entriesIn = (log: string) =>
  log
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
