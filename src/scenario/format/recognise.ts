// Telling a scenario from a manifest, without loading a parser.
export const API_VERSION = 'kubarium/v1';
export const KIND = 'Scenario';

const FIELDS = [`apiVersion["']?[ \\t]*:[ \\t]*["']?kubarium/`, `kind["']?[ \\t]*:[ \\t]*["']?${KIND}\\b`];

/** Whether this text or parsed object is meant as a scenario, of whatever version and however faulty. */
export function isScenario(input: unknown): boolean {
  if (typeof input === 'string') {
    // In YAML the document's own fields are at the margin. In JSON they follow a brace or a comma.
    const before = /^\s*\{/.test(input) ? '[{,]\\s*' : '^\\uFEFF?';
    return FIELDS.every((field) => new RegExp(`${before}["']?${field}`, 'm').test(input));
  }
  if (typeof input !== 'object' || input === null || !('apiVersion' in input && 'kind' in input)) return false;
  return input.kind === KIND && String(input.apiVersion).startsWith('kubarium/');
}
