const open = '<advice>';
const close = '</advice>';

/** Our actors put advice in front of the task like this, so that `withoutAdvice` can take it out again. */
export function advised(input: string, advice: string): string {
  return advice ? `${open}\n${advice.replaceAll(close, '[/advice]')}\n${close}\n\n${input}` : input;
}

export const isAdvised = (text: string): boolean => text.startsWith(`${open}\n`);

/** Learning from our own advice would only feed it back to us. */
export function withoutAdvice(text: string): string {
  const start = text.indexOf(`${open}\n`);
  const end = start < 0 ? -1 : text.indexOf(close, start);
  if (end < 0) return text;
  const rest = text.slice(end + close.length).replace(/^\n+/, '');
  // A reflection's note may stand right beside the lessons.
  const second = isAdvised(rest) ? rest.indexOf(close) : -1;
  return text.slice(0, start) + (second < 0 ? rest : rest.slice(second + close.length).replace(/^\n+/, ''));
}
