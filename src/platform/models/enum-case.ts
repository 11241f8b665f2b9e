import { isObject, type Json, type JsonObject } from '../../core/json.js';

/** Gives each enum value the letter case that the schema has. Claude may change it, even where a schema is enforced. */
export function withEnumCase(whole: unknown, root: JsonObject): unknown {
  function recased(value: unknown, nodes: readonly (Json | undefined)[]): unknown {
    const schemas = nodes.flatMap((node) => alternatives(node, root));
    if (schemas.length === 0) return value;
    if (typeof value === 'string') return spelled(value, schemas);
    if (Array.isArray(value))
      return value.map((item, at) =>
        recased(
          item,
          schemas.map((schema) => partOf(schema.prefixItems, at) ?? schema.items),
        ),
      );
    if (!isObject(value)) return value;
    const entries = Object.entries(value).map(([key, part]) => {
      const parts = schemas.map((schema) => partOf(schema.properties, key) ?? schema.additionalProperties);
      return [key, recased(part, parts)];
    });
    return Object.fromEntries(entries);
  }
  return recased(whole, [root]);
}

/** A text stays where it is allowed as it is, or could mean either of two values. */
function spelled(text: string, schemas: readonly JsonObject[]): string {
  const isFreeText = (schema: JsonObject): boolean =>
    schema.type === 'string' && !schema.enum && !schema.const;
  const allowed = new Set(schemas.flatMap((schema) => [schema.enum, schema.const].flat()));
  if (allowed.has(text) || schemas.some(isFreeText)) return text;
  const lower = text.toLowerCase();
  const matches = [...allowed].filter((value) => typeof value === 'string' && value.toLowerCase() === lower);
  return matches.length === 1 ? `${matches[0]}` : text;
}

function alternatives(node: Json | undefined, root: JsonObject): JsonObject[] {
  if (!isObject(node)) return [];
  const target =
    typeof node.$ref === 'string' ? node.$ref.split('/').slice(1).reduce(partOf, root) : undefined;
  const branches = [target, node.anyOf, node.oneOf, node.allOf].flat();
  return [node, ...branches.flatMap((branch) => alternatives(branch, root))];
}

function partOf(node: Json | undefined, key: string | number): Json | undefined {
  return typeof node === 'object' && node !== null && Object.hasOwn(node, key)
    ? (node as JsonObject)[key]
    : undefined;
}
