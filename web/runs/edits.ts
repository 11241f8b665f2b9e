// Finds the edits of files in a call by the shape of its arguments, since every agent names its tools otherwise.
import { withLineBreaks } from '../../src/browse/line-breaks.js';
import type { Json } from '../../src/core/json.js';
import { addedLines, changedLines, isPatch, type Line, patchLines } from './diff-lines.js';

export type Argument = [name: string, value: Json];

/** Each argument is in one or the other, so nothing is hidden. */
export interface Edits {
  diffs: Line[][];
  rest: Argument[];
}

const pathName = /^(?:(?:target|notebook|relative|absolute)_?)?(?:path|file|file_?path|file_?name)$/i;
const oldName = /^old_?(?:str|string|text|content|source|code)$/i;
const contentName = /^(?:contents?|file_?text|new_?(?:str|source|content))$/i;
const deepest = 3;

/** Arguments that are no object have the empty name. */
export function argumentsOf(given: Json): Argument[] {
  const isObject = typeof given === 'object' && given !== null && !Array.isArray(given);
  return isObject ? (Object.entries(given) as Argument[]) : [['', given]];
}

export function editsIn(given: readonly Argument[], outerPath?: string, depth = 0): Edits {
  const texts = new Map(given.filter((one): one is [string, string] => typeof one[1] === 'string'));
  const path = [...texts].find(([name]) => pathName.test(name))?.[1] ?? outerPath;
  const own = replacementIn(texts, path) ?? contentIn(texts, path);
  const edits: Edits = { diffs: own ? [own.lines] : [], rest: [] };
  for (const [name, value] of given) {
    if (own?.names.includes(name)) continue;
    const diffs = diffsIn(value, path, depth);
    if (diffs.length > 0) edits.diffs.push(...diffs);
    else edits.rest.push([name, value]);
  }
  return edits;
}

type Found = { names: string[]; lines: Line[] } | undefined;

function replacementIn(texts: ReadonlyMap<string, string>, path?: string): Found {
  const old = [...texts.keys()].find((name) => oldName.test(name));
  const names = old ? [old, old.replace(/^old/i, 'new')] : path ? ['search', 'replace'] : [];
  const [before, after] = names.map((name) => texts.get(name));
  return before === undefined || after === undefined
    ? undefined
    : { names, lines: changedLines(before, after) };
}

/** A request to a web API may have a path and a content too. */
function contentIn(texts: ReadonlyMap<string, string>, path?: string): Found {
  const [name, content] = [...texts].find(([name]) => contentName.test(name)) ?? [];
  if (!path || !name || !content) return undefined;
  return /\.\w+$/.test(path) || content.includes('\n')
    ? { names: [name], lines: addedLines(content) }
    : undefined;
}

/** A list or an object may hold edits. What else it holds heads the first of them. */
function diffsIn(value: Json, path: string | undefined, depth: number): Line[][] {
  if (typeof value === 'string') return isPatch(value, path !== undefined) ? [patchLines(value)] : [];
  if (typeof value !== 'object' || value === null || depth === deepest) return [];
  const { diffs, rest } = editsIn(Object.entries(value) as Argument[], path, depth + 1);
  const [first, ...others] = diffs;
  if (!first || rest.length === 0) return diffs;
  const said = rest.map(
    ([name, one]) => `${Array.isArray(value) ? '' : `${name}: `}${withLineBreaks(JSON.stringify(one))}`,
  );
  return [[{ kind: 'heading', text: said.join(', ') }, ...first], ...others];
}
