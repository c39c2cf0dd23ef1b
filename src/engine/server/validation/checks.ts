// The small checks that validators are made of. A validator is a generator of faults, in the order that upstream finds them.
import { equal } from '../../../base/json.ts';
import { duplicate, type FieldError, invalid, required, unsupported } from '../../../kube/field-errors.ts';
import {
  checkDnsLabel,
  checkDnsSubdomain,
  checkPercent,
  checkPortName,
  checkPortNumber,
  type NameCheck,
} from '../../../kube/names.ts';
import { compareQuantities } from '../../../kube/quantity.ts';
import type { Quantity } from '../../../kube/types.ts';

export type Faults = Iterable<FieldError>;

const NOT_NEGATIVE = 'must be greater than or equal to 0';
export const PROTOCOLS = ['SCTP', 'TCP', 'UDP'];

/** What `check` finds wrong with a value. An absent value has no faults. */
export function conforms<T>(path: string, value: T | undefined, check: (value: T) => string[]): FieldError[] {
  return value === undefined ? [] : check(value).map((detail) => invalid(path, value, detail));
}

/** A text that must be given, and then pass `check`. */
export function present(path: string, value: string | undefined, check?: NameCheck): FieldError[] {
  return value ? (check ? conforms(path, value, check) : []) : [required(path)];
}

export function oneOf(path: string, value: string | undefined, allowed: readonly string[]): FieldError[] {
  return value === undefined || allowed.includes(value) ? [] : [unsupported(path, value, allowed)];
}

export function requiredOneOf(path: string, value: string | undefined, allowed: readonly string[]): FieldError[] {
  return value ? oneOf(path, value, allowed) : [required(path)];
}

export function notNegative(path: string, value: number | undefined): FieldError[] {
  return value !== undefined && value < 0 ? [invalid(path, value, NOT_NEGATIVE)] : [];
}

export function quantityNotNegative(path: string, value: Quantity): FieldError[] {
  return compareQuantities(value, 0) < 0 ? [invalid(path, value, NOT_NEGATIVE)] : [];
}

export function inRange(path: string, value: number | undefined, min: number, max: number): FieldError[] {
  const isOutside = value !== undefined && (value < min || value > max);
  return isOutside ? [invalid(path, value, `must be between ${min} and ${max}, inclusive`)] : [];
}

export function immutable(path: string, value: unknown, old: unknown): FieldError[] {
  return equal(value, old) ? [] : [invalid(path, value ?? (typeof old === 'string' ? '' : null), 'field is immutable')];
}

/** Adds a value to those seen, and complains if it was there already. */
export function distinct(path: string, value: string, seen: Set<string>): FieldError[] {
  if (seen.has(value)) return [duplicate(path, value)];
  seen.add(value);
  return [];
}

/** The name of an item in a list: a DNS label that no other item has. */
export function itemName(path: string, name: string | undefined, seen: Set<string>): FieldError[] {
  return [...present(path, name, checkDnsLabel), ...(name ? distinct(path, name, seen) : [])];
}

export function driverName(path: string, name: string): FieldError[] {
  return [...present(path, name), ...conforms(path, name, () => checkDnsSubdomain(name.toLowerCase()))];
}

export function port(path: string, value: number | string | undefined): FieldError[] {
  return typeof value === 'string' ? conforms(path, value, checkPortName) : conforms(path, value, checkPortNumber);
}

export function countOrPercent(path: string, value: number | string | undefined): FieldError[] {
  return typeof value === 'string' ? conforms(path, value, checkPercent) : notNegative(path, value);
}

export function atMostAll(path: string, value: number | string | undefined): FieldError[] {
  const isOver = typeof value === 'string' && /^\d+%$/.test(value) && parseInt(value) > 100;
  return isOver ? [invalid(path, value, 'must not be greater than 100%')] : [];
}

/** The faults of several checks. A check that does not apply is given as `undefined` or `false`. */
export function inOrder(...checks: (Faults | false | undefined)[]): FieldError[] {
  const faults: FieldError[] = [];
  for (const check of checks) if (check) for (const fault of check) faults.push(fault);
  return faults;
}

/** Each item of a list, with its path. */
export function itemsOf<T>(path: string, list: readonly T[] | undefined): [path: string, item: T][] {
  return list ? list.map((item, i) => [`${path}[${i}]`, item]) : [];
}

export function eachOf<T>(
  path: string,
  list: readonly T[] | undefined,
  check: (path: string, item: T) => Faults,
): FieldError[] {
  return list ? list.flatMap((item, i) => [...check(`${path}[${i}]`, item)]) : [];
}

/** For a check that reads only the part itself. Objects share their equal parts, so one that has passed is not checked again. */
export function untilPassed<T extends object>(
  check: (path: string, part: T) => Faults,
): (path: string, part: T) => Faults {
  const passed = new WeakSet<T>();
  return (path, part) => {
    if (passed.has(part)) return [];
    const faults = [...check(path, part)];
    if (faults.length === 0) passed.add(part);
    return faults;
  };
}

/** Which of `keys` an object has, in the order of `keys`. */
export function keysSet<T extends object, K extends keyof T>(object: T, keys: readonly K[]): K[] {
  return keys.filter((key) => object[key] !== undefined);
}

export function noBacksteps(path: string, file: string): FieldError[] {
  return file.split('/').includes('..') ? [invalid(path, file, "must not contain '..'")] : [];
}

export function relativePath(path: string, file: string | undefined): FieldError[] {
  if (!file) return [];
  return [
    ...(file.startsWith('/') ? [invalid(path, file, 'must be a relative path')] : []),
    ...noBacksteps(path, file),
  ];
}
