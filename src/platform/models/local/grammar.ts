import type { Field, Shape } from './schema.js';

const basics = String.raw`
comma ::= ", "
colon ::= ": "
char ::= [^"\\\x00-\x1f] | "\\" (["\\/bfnrt] | "u" [0-9a-fA-F]{4})
string ::= "\"" char* "\""
integer ::= "-"? ("0" | [1-9] [0-9]{0,15})
number ::= integer ("." [0-9]{1,16})? ([eE] [-+]? [0-9]{1,2})?
text ::= [^\x00]*
boolean ::= "true" | "false"
any ::= string | number | boolean | "null" | "[" (any (comma any)*)? "]" | "{" (string colon any (comma string colon any)*)? "}"
`;

/** Writes a grammar in GBNF. `root` gives its first rule, and may ask for the expression of any JSON shape. */
export function grammarOf(root: (json: (shape: Shape) => string) => string): string {
  const rules: string[] = [];
  const named = (body: string): string => {
    const name = `r${rules.length + 1}`;
    rules.push(`${name} ::= ${body}`);
    return name;
  };

  const json = (shape: Shape): string => {
    switch (shape.kind) {
      case 'literal':
        return literal(JSON.stringify(shape.value));
      case 'string':
        return named(`"\\"" char{${shape.min},${shape.max ?? ''}} "\\""`);
      case 'union':
        return named(shape.options.map(json).join(' | '));
      case 'array':
        return named(`"[" ${list(json(shape.item), shape.min, shape.max)} "]"`);
      case 'tuple':
        return named(`"[" ${shape.items.map(json).join(' comma ')} "]"`);
      case 'record':
        return named(`"{" ${list(named(`string colon ${json(shape.value)}`), 0)} "}"`);
      case 'object':
        return named(`"{" ${members(shape.fields)} "}"`);
      default:
        return shape.kind;
    }
  };

  /** In the schema's order. Built from the last field back, as what may open the object and what may follow. */
  const members = (fields: readonly Field[]): string => {
    let opening = '""';
    let following = '""';
    for (const { name, shape, required } of fields.toReversed()) {
      const member = `${literal(JSON.stringify(name))} colon ${json(shape)}`;
      opening = named(`${member} ${following}${required ? '' : ` | ${opening}`}`);
      following = named(`(comma ${member})${required ? '' : '?'} ${following}`);
    }
    return opening;
  };

  return `${[`root ::= ${root(json)}`, ...rules].join('\n')}${basics}`;
}

function list(item: string, min: number, max?: number): string {
  if (max === 0) return '';
  const items = `(${item} (comma ${item}){${Math.max(0, min - 1)},${max === undefined ? '' : max - 1}})`;
  return min === 0 ? `${items}?` : items;
}

export function literal(text: string): string {
  const hex = (char: string): string => (char.codePointAt(0) as number).toString(16).padStart(8, '0');
  return `"${text.replace(/[^\w ]/gu, (char) => `\\U${hex(char)}`)}"`;
}
