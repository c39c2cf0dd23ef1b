// Telling a scenario from a manifest, without loading a parser.
export const API_VERSION = 'kubarium/v1';
export const KIND = 'Scenario';

const AT_THE_MARGIN = /^\uFEFF?["']?apiVersion["']?[ \t]*:[ \t]*["']?kubarium\//m;
const IN_BRACES = /^\s*\{[^]*?["']?apiVersion["']?\s*:\s*["']?kubarium\//;

/** Whether this text or parsed object is meant as a scenario, of whatever version and however faulty. */
export function isScenario(input: unknown): boolean {
  if (typeof input === 'string') return AT_THE_MARGIN.test(input) || IN_BRACES.test(input);
  if (typeof input !== 'object' || input === null || !('apiVersion' in input)) return false;
  return typeof input.apiVersion === 'string' && input.apiVersion.startsWith('kubarium/');
}
