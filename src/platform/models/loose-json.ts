import { jsonrepair } from 'jsonrepair';

const mostCandidates = 20;

/**
 * The JSON values that a reply may have meant, likeliest first: the whole text, then each outermost
 * object or list in it, repaired. `unfinished` says that the text stops in the middle of a value.
 * Such a value is never completed, since some servers report a cut-off reply as finished.
 */
export function jsonIn(text: string): { values: unknown[]; unfinished: boolean } {
  const bare = text
    .replace(/^\s*```\w*/, '')
    .trim()
    .replace(/```$/, '')
    .trim();
  try {
    return { values: [JSON.parse(bare)], unfinished: false };
  } catch {
    const { spans, open, inString } = bracketed(bare);
    // A model that ends on a bracket has only miscounted them, or left a quote unescaped.
    const miscounted =
      !inString && /[}\]]$/.test(bare) ? [open ?? bare.slice(Math.max(0, bare.search(/[{[]/)))] : [];
    return {
      values: [...spans.slice(-mostCandidates).reverse(), ...miscounted].flatMap(repaired),
      unfinished: /^[{[]\s*(?:["'{[\d]|\w+:|$)/.test(open ?? ' ') && miscounted.length === 0,
    };
  }
}

/** Valid JSON is kept from the repairer, which can misread a bracket at the end of a string. */
function repaired(text: string): unknown[] {
  for (const repair of [String, jsonrepair]) {
    try {
      return [JSON.parse(repair(text))];
    } catch {}
  }
  return [];
}

/** The outermost balanced spans, and the rest of the text from a bracket that never closes. */
function bracketed(text: string): { spans: string[]; open?: string; inString: boolean } {
  const spans: string[] = [];
  let depth = 0;
  let start = 0;
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (inString) {
      if (character === '\\') at++;
      else if (character === '"') inString = false;
    } else if (character === '{' || character === '[') {
      if (depth === 0) start = at;
      depth++;
    } else if (depth > 0 && character === '"') {
      inString = true;
    } else if (depth > 0 && (character === '}' || character === ']')) {
      depth--;
      if (depth === 0) spans.push(text.slice(start, at + 1));
    }
  }
  return { spans, open: depth > 0 ? text.slice(start) : undefined, inString };
}
