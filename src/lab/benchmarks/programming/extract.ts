import type { Exercise, Language } from './language.js';

/** The solution in a reply: the block that defines the function, without the demonstrations that follow it. */
export function codeIn(reply: string, { name }: Exercise, language: Language): string {
  const blocks = blocksIn(reply);
  const defines = (code: string): boolean => language.definition(name).test(code);
  const last = blocks.map(dedented).findLastIndex(defines);
  if (last < 0) return blocks[0] ?? '';

  // Earlier blocks may hold helpers, or else drafts that this one replaces.
  const helpers = blocks.slice(0, last).filter((block) => !defines(dedented(block)));
  const callsIt = new RegExp(
    `^(?:(?:const|let|var) )?[\\w, ]+=(?!.*(?:=>|lambda|function)).*\\b${name}\\(|^(?:for|while|try|\\w+\\.)\\b[^]*\\b${name}\\(`,
  );
  return [...helpers, blocks[last] ?? '']
    .flatMap((block) => statementsIn(dedented(block), language))
    .filter((statement) => language.declaration.test(statement) && !callsIt.test(statement))
    .join('')
    .trim();
}

/** Each distinct assertion that calls the function, however many lines it takes and wherever it stands. */
export function testsIn(reply: string, { name }: Exercise, language: Language): string[] {
  const tests = blocksIn(reply).flatMap((block) =>
    [...block.matchAll(/^[ \t]*(?:(?:[-*]|\d+[.)]) +`?)?(?=assert)/gm)].map((start) => {
      const rest = block.slice(start.index + start[0].length);
      return rest
        .slice(0, lineEnd(rest, 0, language))
        .trim()
        .replace(/`$/, '');
    }),
  );
  const calls = new RegExp(`\\b${name}\\s*\\(`);
  return [...new Set(tests)].filter((test) => language.assertion.test(test) && calls.test(test));
}

/** How many more brackets the code opens than it closes. */
export function openBrackets(code: string, { opaque }: Pick<Language, 'opaque'>): number {
  const bare = code.replace(new RegExp(opaque, 'g'), '');
  return bare.replace(/[^([{]/g, '').length - bare.replace(/[^)\]}]/g, '').length;
}

/** The fenced blocks, closed or not. A reply with none is one block. */
function blocksIn(reply: string): string[] {
  const text = reply.replace(/\r\n?/g, '\n');
  const fenced = [...text.matchAll(/```+[\w+#-]*[ \t]*\n(.*?)(?:\n?[ \t]*```+[ \t]*$|(?!.))/gms)];
  const blocks = fenced.map(([, code = '']) => code).filter((code) => code.trim());
  return blocks.length > 0 ? blocks : [text.replace(/```+\s*$/, '')];
}

function dedented(code: string): string {
  const margin = /^[ \t]*(?=\S)/m.exec(code)?.[0] ?? '';
  return code.replace(new RegExp(`^${margin}`, 'gm'), '');
}

/** Cuts code before each line that starts at the margin and continues nothing. The pieces add up to the code. */
function statementsIn(code: string, language: Language): string[] {
  const continues = /^(?:[\s{}]|#(?!\[)|\/[/*]|(?:else|elif|except|finally|where)\b)/;
  const onlyDecorators = /^(?:(?:@|#\[).*\n)+$/;
  const statements: string[] = [];
  for (let start = 0, end = 0; start < code.length; start = end) {
    // Prose may hold a stray quote or bracket, so only a line of code is followed to its real end.
    const prose = /^[A-Z][a-z']* [a-z]/.test(code.slice(start, start + 40));
    end = prose ? code.indexOf('\n', start) + 1 || code.length : lineEnd(code, start, language);
    const line = code.slice(start, end);
    const joined = continues.test(line) || onlyDecorators.test(statements.at(-1) ?? '');
    statements.push(joined ? (statements.pop() ?? '') + line : line);
  }
  return statements;
}

/** Just past the first line break that is outside all brackets and strings. */
function lineEnd(code: string, from: number, { opaque }: Language): number {
  const token = new RegExp(`${opaque.source}|\\\\\\n|[()[\\]{}\\n]`, 'g');
  token.lastIndex = from;
  let depth = 0;
  for (const { 0: text, index } of code.matchAll(token)) {
    if (text === '\n' && depth <= 0) return index + 1;
    if (/^[([{]$/.test(text)) depth++;
    if (/^[)\]}]$/.test(text)) depth--;
  }
  return code.length;
}
