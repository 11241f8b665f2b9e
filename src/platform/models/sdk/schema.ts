import { isObject, type Json, type JsonObject } from '../../../core/json.js';

/**
 * The schema as strict modes want it, with closed objects and `anyOf` for `oneOf`. `strict` is false where
 * OpenAI would still refuse it: an optional key, a free-form object, or a value of any type.
 */
export function closedSchema(original: JsonObject): { schema: JsonObject; strict: boolean } {
  let strict = true;
  const close = (node: Json | undefined): Json | undefined => {
    if (Array.isArray(node)) return node.map((part) => close(part) ?? null);
    if (!isObject(node)) return node;
    const { oneOf, ...rest } = node;
    const closed: Record<string, Json | undefined> =
      oneOf && !node.anyOf ? { ...rest, anyOf: oneOf } : { ...node };
    for (const key of ['items', 'anyOf', 'allOf', 'prefixItems']) {
      if (closed[key]) closed[key] = close(closed[key]);
    }
    for (const key of ['properties', '$defs', 'definitions']) {
      const named = closed[key];
      if (!isObject(named)) continue;
      closed[key] = Object.fromEntries(Object.entries(named).map(([name, part]) => [name, close(part)]));
    }
    if (closed.properties) closed.additionalProperties ??= false;
    strict &&= suitsStrictMode(closed);
    return closed;
  };
  const schema = close(original) as JsonObject;
  return { schema, strict };
}

function suitsStrictMode(node: JsonObject): boolean {
  if (node.allOf || node.oneOf || node.prefixItems || node.not || !(node.type || node.anyOf || node.$ref))
    return false;
  if (![node.type].flat().includes('object')) return true;
  const required = Array.isArray(node.required) ? node.required : [];
  return (
    node.additionalProperties === false &&
    Object.keys(node.properties ?? {}).every((key) => required.includes(key))
  );
}

/** A tool that is known only by name has `{}` for its arguments, which Anthropic refuses. */
export function objectSchema(parameters: JsonObject): JsonObject {
  return parameters.type ? parameters : { type: 'object', properties: {}, ...parameters };
}
