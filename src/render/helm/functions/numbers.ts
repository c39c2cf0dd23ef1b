import { show } from '../../gotemplate/format.ts';
import { checkListLength } from '../../gotemplate/limits.ts';
import { readInteger } from '../../gotemplate/literals.ts';
import { fn, variadic, type Functions } from '../../gotemplate/signature.ts';
import { int64, typedList, type Value } from '../../gotemplate/value.ts';
import { toFloat, toInteger } from './cast.ts';

/** `digits` times ten to the `exponent`. Sprig's float arithmetic is decimal, so `mulf 0.1 3` is exactly 0.3. */
interface Decimal {
  digits: bigint;
  exponent: number;
}
const DIVISION_PLACES = 16;

function toDecimal(value: Value): Decimal {
  const float = toFloat(value);
  if (!Number.isFinite(float)) throw new Error(`Cannot create a Decimal from ${show(float)}`);
  const [mantissa, power] = float.toExponential().split('e');
  const [whole, fraction = ''] = mantissa.split('.');
  return { digits: BigInt(whole + fraction), exponent: Number(power) - fraction.length };
}

const shift = (digits: bigint, places: number) => digits * 10n ** BigInt(Math.max(places, 0));

function addDecimals(a: Decimal, b: Decimal): Decimal {
  const exponent = Math.min(a.exponent, b.exponent);
  return { digits: shift(a.digits, a.exponent - exponent) + shift(b.digits, b.exponent - exponent), exponent };
}

function divideDecimals(a: Decimal, b: Decimal): Decimal {
  if (b.digits === 0n) throw new Error('decimal division by 0');
  const places = a.exponent - b.exponent + DIVISION_PLACES;
  const doubled = shift(a.digits * 2n, places) / shift(b.digits, -places);
  return { digits: (doubled + (doubled < 0 ? -1n : 1n)) / 2n, exponent: -DIVISION_PLACES };
}

function foldDecimals(values: Value[], combine: (a: Decimal, b: Decimal) => Decimal): number {
  const { digits, exponent } = values.map(toDecimal).reduce(combine);
  return Number(`${digits}e${exponent}`);
}

function divisor(value: Value): bigint {
  const integer = toInteger(value);
  if (integer === 0n) throw new Error('integer divide by zero');
  return integer;
}

function range(start: number, stop: number, step: number): bigint[] {
  const length = step === 0 ? 0 : Math.max(0, Math.ceil((stop - start) / step));
  checkListLength(length);
  const items = Array.from({ length }, (_, i) => BigInt(start + i * step));
  return typedList(items, { type: '[]int' });
}

function sequence(args: number[]): string {
  if (args.length === 0 || args.length > 3) return '';
  const [start, end] = [args.length === 1 ? 1 : args[0], args[args.length - 1]];
  const direction = end < start ? -1 : 1;
  return range(start, end + direction, args.length === 3 ? args[1] : direction).join(' ');
}

function round(value: Value, places: number, [threshold = 0.5]: number[]): number {
  const scale = 10 ** places;
  const scaled = scale * toFloat(value);
  return (scaled % 1 >= threshold ? Math.ceil(scaled) : Math.floor(scaled)) / scale;
}

const foldIntegers = (combine: (a: bigint, b: bigint) => bigint) =>
  variadic(['any'], 'any', (first, rest) => int64(rest.map(toInteger).reduce(combine, toInteger(first))));
const decimals = (combine: (a: Decimal, b: Decimal) => Decimal) =>
  variadic(['any'], 'any', (first, rest) => foldDecimals([first, ...rest], combine));
const max = foldIntegers((a, b) => (a > b ? a : b));

export const NUMBERS: Functions = {
  int: fn(['any'], toInteger),
  int64: fn(['any'], (value) => int64(toInteger(value))),
  float64: fn(['any'], toFloat),
  atoi: fn(['string'], (text) => (/^[+-]?\d+$/.test(text) ? (readInteger(text.replace(/\b0+\B/, '')) ?? 0n) : 0n)),
  toDecimal: fn(['any'], (value) => int64(readInteger(show(value).replace(/^[+-]?/, '$&0o')) ?? 0n)),
  add: variadic([], 'any', (values) => int64(values.map(toInteger).reduce((a, b) => a + b, 0n))),
  add1: fn(['any'], (value) => int64(toInteger(value) + 1n)),
  sub: fn(['any', 'any'], (a, b) => int64(toInteger(a) - toInteger(b))),
  mul: foldIntegers((a, b) => a * b),
  div: fn(['any', 'any'], (a, b) => int64(toInteger(a) / divisor(b))),
  mod: fn(['any', 'any'], (a, b) => int64(toInteger(a) % divisor(b))),
  max,
  biggest: max,
  min: foldIntegers((a, b) => (a < b ? a : b)),
  addf: variadic([], 'any', (values) => foldDecimals([0, ...values], addDecimals)),
  add1f: fn(['any'], (value) => foldDecimals([value, 1], addDecimals)),
  subf: decimals((a, b) => addDecimals(a, { ...b, digits: -b.digits })),
  mulf: decimals((a, b) => ({ digits: a.digits * b.digits, exponent: a.exponent + b.exponent })),
  divf: decimals(divideDecimals),
  maxf: variadic(['any'], 'any', (first, rest) => Math.max(toFloat(first), ...rest.map(toFloat))),
  minf: variadic(['any'], 'any', (first, rest) => Math.min(toFloat(first), ...rest.map(toFloat))),
  floor: fn(['any'], (value) => Math.floor(toFloat(value))),
  ceil: fn(['any'], (value) => Math.ceil(toFloat(value))),
  round: variadic(['any', 'int'], 'float64', round),
  until: fn(['int'], (count) => range(0, count, count < 0 ? -1 : 1)),
  untilStep: fn(['int', 'int', 'int'], range),
  seq: variadic([], 'int', sequence),
};
