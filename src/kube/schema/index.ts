export { decode, DecodeError } from './decode.ts';
export { withNulls } from './nulls.ts';
export { builtInKinds, CUSTOM_KIND, fieldOf, fieldsOf, OBJECT_META, schemaAt, schemaOf } from './schema.ts';
export type { Schema, SchemaType } from './schema.ts';
