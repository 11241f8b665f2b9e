import { isObject, type Json, type JsonObject } from '../../../core/json.js';

/** What a grammar and a prompt need to know of a JSON Schema. Bounds on numbers and patterns are left out. */
export type Shape =
  | { kind: 'any' | 'number' | 'integer' | 'boolean' }
  | { kind: 'string'; min: number; max?: number }
  | { kind: 'literal'; value: Json }
  | { kind: 'union'; options: readonly Shape[] }
  | { kind: 'array'; item: Shape; min: number; max?: number }
  | { kind: 'tuple'; items: readonly Shape[] }
  | { kind: 'record'; value: Shape }
  | { kind: 'object'; fields: readonly Field[] };

export interface Field {
  name: string;
  shape: Shape;
  required: boolean;
  description?: string;
}

/** A part that is not understood, or that refers to itself, allows any JSON. */
export function shapeOf(root: JsonObject): Shape {
  const read = (schema: Json | undefined, entered: readonly string[]): Shape => {
    if (!isObject(schema)) return { kind: 'any' };
    const part = (child: Json | undefined): Shape => read(child, entered);
    const { $ref, allOf, ...rest } = schema;
    if (typeof $ref === 'string') {
      return entered.includes($ref) ? { kind: 'any' } : read(follow($ref, root), [...entered, $ref]);
    }
    if (schema.const !== undefined) return { kind: 'literal', value: schema.const };
    if (Array.isArray(schema.enum)) return union(schema.enum.map((value) => ({ kind: 'literal', value })));
    if (Array.isArray(schema.type)) return union(schema.type.map((type) => part({ ...rest, type })));
    const options = schema.anyOf ?? schema.oneOf ?? (Array.isArray(allOf) && allOf.length === 1 && allOf);
    return Array.isArray(options) && !schema.properties ? union(options.map(part)) : typed(schema, part);
  };
  return read(root, ['#']);
}

function typed(schema: JsonObject, part: (child: Json | undefined) => Shape): Shape {
  const type = schema.type ?? (schema.properties ? 'object' : undefined);
  if (type === 'number' || type === 'integer' || type === 'boolean') return { kind: type };
  if (type === 'null') return { kind: 'literal', value: null };
  if (type === 'string') return { kind: 'string', ...bounds(schema.minLength, schema.maxLength) };
  if (type === 'array') {
    const items = schema.prefixItems ?? schema.items;
    if (Array.isArray(items)) return { kind: 'tuple', items: items.map(part) };
    return { kind: 'array', item: part(items), ...bounds(schema.minItems, schema.maxItems) };
  }
  if (type !== 'object') return { kind: 'any' };
  if (!schema.properties && schema.additionalProperties !== false)
    return { kind: 'record', value: part(schema.additionalProperties) };
  const fields = Object.entries(isObject(schema.properties) ? schema.properties : {}).map(
    ([name, child]) => ({
      name,
      shape: part(child),
      required: Array.isArray(schema.required) && schema.required.includes(name),
      description: isObject(child) && typeof child.description === 'string' ? child.description : undefined,
    }),
  );
  return { kind: 'object', fields };
}

function union(options: readonly Shape[]): Shape {
  return options.length > 1 ? { kind: 'union', options } : (options[0] ?? { kind: 'any' });
}

/** llama.cpp unrolls a bounded repetition, and refuses a long one. */
const largestBound = 500;

function bounds(min: Json | undefined, max: Json | undefined): { min: number; max?: number } {
  const usable = (bound: Json | undefined): bound is number =>
    Number.isInteger(bound) && Number(bound) >= 0 && Number(bound) <= largestBound;
  const least = usable(min) ? min : 0;
  return { min: least, max: usable(max) ? Math.max(least, max) : undefined };
}

function follow(reference: string, root: JsonObject): Json | undefined {
  if (!reference.startsWith('#/')) return undefined;
  const keys = reference
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
  return keys.reduce<Json | undefined>((part, key) => (part as JsonObject | undefined)?.[key], root);
}

/** The shape with plain strings for long lists of choices that the text gives already. */
export function unlisted(shape: Shape, text: string): Shape {
  const isGiven = (one: Shape): boolean =>
    one.kind === 'literal' && typeof one.value === 'string' && text.includes(one.value);
  if (shape.kind === 'array') return { ...shape, item: unlisted(shape.item, text) };
  if (shape.kind === 'object')
    return { ...shape, fields: shape.fields.map((one) => ({ ...one, shape: unlisted(one.shape, text) })) };
  return shape.kind === 'union' && shape.options.length > 5 && shape.options.every(isGiven)
    ? { kind: 'string', min: 0 }
    : shape;
}

/** In the manner of a TypeScript type, which takes a third of the tokens of JSON Schema. */
export function shapeText(shape: Shape): string {
  switch (shape.kind) {
    case 'literal':
      return JSON.stringify(shape.value);
    case 'union':
      return shape.options.map(shapeText).join(' | ');
    case 'array':
      return `[${shapeText(shape.item)}, ...]`;
    case 'tuple':
      return `[${shape.items.map(shapeText).join(', ')}]`;
    case 'record':
      return `{string: ${shapeText(shape.value)}, ...}`;
    case 'object':
      return `{${shape.fields.map(fieldText).join(', ')}}`;
    default:
      return shape.kind;
  }
}

function fieldText({ name, shape, required, description }: Field): string {
  return `${name}${required ? '' : '?'}: ${shapeText(shape)}${description ? ` (${description})` : ''}`;
}
