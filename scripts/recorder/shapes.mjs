// Reads a zod schema or a JSON Schema as the objects and lists that it allows.
/** @import { Json } from "./store.mjs" */

/**
 * @typedef {() => Shape[]} Choices what may stand at one place; a text, a number and the like are left out
 * @typedef {{fields?: Record<string, Choices>, others?: Choices, items?: Choices}} Shape
 *   an object, which refuses other keys if it has no `others`, or a list
 */

/** @type {Shape} */
export const anything = { fields: {}, others: () => [anything] };

/**
 * @param {Json | undefined} schemas
 * @param {(schema: Json) => Shape[]} read
 */
const fieldsOf = (schemas, read) =>
  Object.fromEntries(Object.entries(schemas ?? {}).map(([name, schema]) => [name, () => read(schema)]));

/**
 * Whether a schema is a step before the real one that only looks at its value, and gives it back.
 * @param {Json} schema
 */
function leavesKeys(schema) {
  const step = String(schema._zod.def.transform ?? "");
  const returned = [...step.matchAll(/return (\w+|\W)/g)].map(([, given]) => given);
  return returned.includes("value") && returned.every((given) => ["value", "NEVER"].includes(given));
}

const plainTypes = ["string", "number", "boolean", "literal", "enum", "null", "undefined", "never"];

/**
 * @param {Json} schema
 * @returns {Shape[]}
 */
export function ofZod(schema) {
  const { def } = schema._zod;
  if (def.innerType && def.type !== "catch") return ofZod(def.innerType);
  switch (def.type) {
    case "pipe":
      return ofZod(leavesKeys(def.in) ? def.out : def.in);
    case "lazy":
      return ofZod(def.getter());
    case "union":
      return def.options.flatMap(ofZod);
    case "array":
      return [{ items: () => ofZod(def.element) }];
    case "record":
      return [{ fields: {}, others: () => ofZod(def.valueType) }];
    case "object": {
      const fields = fieldsOf(def.shape, ofZod);
      if (def.catchall?._zod.def.type === "never") return [{ fields }];
      return [{ fields, others: () => (def.catchall ? ofZod(def.catchall) : [anything]) }];
    }
    default:
      return plainTypes.includes(def.type) ? [] : [anything];
  }
}

/**
 * @param {Json | boolean | undefined} schema
 * @param {Json} root what a $ref starts from
 * @returns {Shape[]}
 */
export function ofJsonSchema(schema, root) {
  if (typeof schema !== "object") return schema === false ? [] : [anything];
  /** @param {Json | boolean | undefined} inner */
  const read = (inner) => ofJsonSchema(inner, root);
  if (schema.$ref) return read(String(schema.$ref).split("/").slice(1).reduce((outer, step) => outer?.[step], root));
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices && !schema.properties) return choices.flatMap(read);

  const types = [schema.type ?? (schema.enum || "const" in schema ? [] : ["object", "array"])].flat();
  /** @type {Shape[]} */
  const shapes = types.includes("array") ? [{ items: () => read(schema.prefixItems ? true : schema.items) }] : [];
  if (!types.includes("object")) return shapes;
  const fields = fieldsOf(schema.properties, read);
  const others = schema.patternProperties ? true : schema.additionalProperties;
  return [...shapes, others === false ? { fields } : { fields, others: () => read(others) }];
}
