// The page uses this too, so it imports nothing.

/** The last one may have been cut short. */
const jsonString = /"[^"\\]*(?:\\.[^"\\]*)*(?:"|\\?$)/gs;
const escapes: Partial<Record<string, string>> = { n: '\n', r: '', t: '\t', '"': '"', '\\': '\\', '/': '/' };

/** By its start, since the rest may be missing. */
const isJson = (text: string): boolean => /^\s*(?:\[\s*)*(?:\{\s*)?"/.test(text.slice(0, 200));

function unescaped(quoted: string): string {
  const text = quoted.replace(/\\(?:u([\da-f]{4})|(.))/gi, (whole, code, letter) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : (escapes[letter] ?? whole),
  );
  // A string may hold JSON in its turn.
  const read = isJson(text.slice(1)) ? `"${withLineBreaks(text.slice(1))}` : text;
  return read.includes('\n') ? read : quoted;
}

/** For text that quotes JSON. Each string of several lines is written as it reads, and all else stays as it is. */
export const withLineBreaks = (text: string): string =>
  text.includes('\\n') ? text.replace(jsonString, unescaped) : text;

/** Only JSON is changed. In code, a backslash and an n are what its author wrote. */
export const readable = (text: string): string => (isJson(text) ? withLineBreaks(text) : text);
