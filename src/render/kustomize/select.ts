// Which objects a `target` or a `select` means.
import { RE2JS, RE2JSException } from 're2js';
import { parseLabelSelector, SelectorError } from '../../kube/selector-text.ts';
import { matchesRequirement, type Requirement } from '../../kube/selectors.ts';
import { Fault } from './fault.ts';
import type { Selector } from './kustomization.ts';
import { type Id, type Resource, scopeOf } from './resource.ts';

/** Tests for a match anywhere in a text. */
export function compilePattern(pattern: string): (text: string) => boolean {
  try {
    const compiled = RE2JS.compile(pattern);
    return (text) => compiled.matcher(text).find();
  } catch (error) {
    throw error instanceof RE2JSException ? new Fault(error.message) : error;
  }
}

function wholly(pattern: string): (text: string) => boolean {
  if (pattern === '') return () => true;
  return /^[\w-]+$/.test(pattern) ? (text) => text === pattern : compilePattern(`^(?:${pattern})$`);
}

function parseRequirements(text: string): Requirement[] {
  try {
    return parseLabelSelector(text);
  } catch (error) {
    throw error instanceof SelectorError ? new Fault(`in the selector '${text}': ${error.message}`) : error;
  }
}

/** Tests the labels and annotations that a selector asks for. */
export function pairsMatcher(selector: Selector): (resource: Resource) => boolean {
  const [labels, annotations] = [selector.labelSelector, selector.annotationSelector].map(parseRequirements);
  return (resource) =>
    labels.every((requirement) => matchesRequirement(requirement, resource.pairs('labels'))) &&
    annotations.every((requirement) => matchesRequirement(requirement, resource.pairs('annotations')));
}

export const ID_PARTS = ['kind', 'name', 'namespace', 'group', 'version'] as const;

/** Each part of a selector's id is a regular expression for the whole of that part. */
export function idMatcher(selector: Id): (id: Id) => boolean {
  const patterns = ID_PARTS.map((part) => wholly(selector[part]));
  return (id) => ID_PARTS.every((part, index) => patterns[index](id[part]));
}

/** The name and the namespace may each be the original or the present one. */
export function select(resources: readonly Resource[], selector: Selector): Resource[] {
  const [matchesId, matchesPairs] = [idMatcher(selector), pairsMatcher(selector)];
  return resources.filter((resource) => {
    const { id, allIds } = resource;
    const ends = [allIds[0], id];
    const named = ends.some(({ name }) => ends.some((end) => matchesId({ ...id, name, namespace: scopeOf(end) })));
    return named && matchesPairs(resource);
  });
}
