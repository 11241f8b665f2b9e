const quoted = String.raw`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|//.*`;
const ownNames = String.raw`\b\w+(?=\()|\b(?:args|calls|messages|now|reply|name|result|failed|true|false|null|in|cel)\b`;
const parts = new RegExp(`(${quoted})|${ownNames}`, 'g');

/** What a check may have taken from a run: its texts, numbers, fields and comments, without the language's own words. */
export function dataIn(stopWhen: string): string {
  return stopWhen.replace(parts, (_, text?: string) => (text ? unescaped(text) : ' ; '));
}

/** An escape in a text or a pattern would join the word beside it, or split one. */
const unescaped = (text: string): string =>
  text
    .replace(/\\u([\da-f]{4})/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\\+[a-z][+*?]?/gi, ' ')
    .replaceAll('\\', '');
