// Sprig's forgiving conversions: what cannot be converted is zero.
import { show } from '../../gotemplate/format.ts';
import { readFloat, readInteger } from '../../gotemplate/literals.ts';
import { integerOf, itemsOf, kindOf, ownText, typeOf, type Value } from '../../gotemplate/value.ts';

const INT64_BOUND = 2 ** 63;

export function toInteger(value: Value): bigint {
  if (typeof value === 'string') return readInteger(value.replace(/\.0+$/, '')) ?? 0n;
  if (typeof value === 'boolean') return BigInt(value);
  if (typeof value !== 'number') return integerOf(value) ?? 0n;
  return BigInt(Math.abs(value) < INT64_BOUND ? Math.trunc(value) : -INT64_BOUND);
}

export function toFloat(value: Value): number {
  if (typeof value === 'string') return readFloat(value) ?? 0;
  return typeof value === 'number' || typeof value === 'boolean' ? Number(value) : Number(integerOf(value) ?? 0);
}

export function toText(value: Value): string {
  return ownText(value) ?? show(value);
}

/** Each item as text, without the nils. Anything but a list counts as a list of one. */
export function toTexts(value: Value): string[] {
  return (itemsOf(value) ?? [value]).filter((item) => item != null).map(toText);
}

export function expectList(value: Value): Value[] {
  const items = itemsOf(value);
  if (!items) throw new Error(`expected a list, got ${value == null ? 'nil' : kindOf(value)}`);
  return items;
}

export function expectString(value: Value): string {
  if (typeof value !== 'string') throw new Error(`expected a string, got ${typeOf(value)}`);
  return value;
}
