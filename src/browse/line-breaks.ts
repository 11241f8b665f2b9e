// The page uses this too, so it imports nothing.

/** The last one may have been cut short. */
const jsonString = /"[^"\\]*(?:\\.[^"\\]*)*(?:"|\\?$)/gs;
const escapes: Partial<Record<string, string>> = { n: '\n', r: '', t: '\t', '"': '"', '\\': '\\', '/': '/' };

/** One that begins with a key counts by that alone, since its end may be missing. */
function isJson(text: string): boolean {
  if (/^[\s[]*\{\s*"[^"\n]*"\s*:/.test(text.slice(0, 300))) return true;
  try {
    return /^\s*["[{]/.test(text) && JSON.parse(text) !== null;
  } catch {
    return false;
  }
}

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
export const readable = (text: string): string =>
  text.includes('\\n') && isJson(text) ? withLineBreaks(text) : text;
