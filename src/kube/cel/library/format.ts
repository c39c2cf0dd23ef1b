// `'%s'.format([...])`, and values as text.
import { CelMap, DURATION, fail, type Meter, numeric, Tagged, TIMESTAMP, typeOf, type Value } from '../values.ts';
import { durationText, timestampText } from './time.ts';

const MAX_PRECISION = 100;
const RADIX: Readonly<Record<string, number>> = { d: 10, b: 2, o: 8, x: 16, X: 16 };

/** As Go's `%g` prints it. */
export function formatDouble(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'NaN' : `${value > 0 ? '+' : '-'}Inf`;
  const scientific = value.toExponential();
  const exponent = Number(scientific.split('e')[1]);
  return exponent < -4 || exponent >= 6 ? scientific.replace(/(?<=e[-+])(?=\d$)/, '0') : String(value);
}

function asText(value: Value, charge: Meter, isNested = false): string {
  charge(typeof value === 'string' ? 1 + value.length / 10 : 1);
  const nested = (item: Value): string => asText(item, charge, true);
  if (typeof value === 'string') return isNested ? JSON.stringify(value) : value;
  if (typeof value === 'number') return isNested ? value.toFixed(6) : formatDouble(value);
  if (Array.isArray(value)) return `[${value.map(nested).join(', ')}]`;
  if (value instanceof CelMap)
    return `{${value
      .keys()
      .map((key) => `${nested(key)}:${nested(value.get(key) ?? null)}`)
      .sort()
      .join(', ')}}`;
  if (value instanceof Uint8Array) return new TextDecoder().decode(value);
  if (!(value instanceof Tagged)) return String(value);
  if (value.type === DURATION) return durationText(value as Tagged<bigint>);
  if (value.type === TIMESTAMP) return timestampText(value as Tagged<number>);
  if (value.type === 'uint' || value.type === 'type') return String(value.data);
  return misfit(
    'string clause can only be used on strings, bools, bytes, ints, doubles, maps, lists, types, durations, and timestamps',
    value,
  );
}

function misfit(rule: string, value: Value): never {
  return fail(`error during formatting: ${rule}, was given ${typeOf(value)}`);
}

/** These two follow American typography: 1,234.50 and 1.23×10⁰³. */
function asDecimal(value: Value, verb: string, precision: number): string {
  if (typeof value !== 'number')
    return misfit(`${verb === 'f' ? 'fixed-point' : 'scientific'} clause can only be used on doubles`, value);
  if (verb === 'f' || !Number.isFinite(value))
    return value.toFixed(precision).replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));
  const [digits, exponent] = value.toExponential(precision).split('e');
  const raised = exponent
    .slice(1)
    .padStart(2, '0')
    .replace(/\d/g, (digit) => '⁰¹²³⁴⁵⁶⁷⁸⁹'[Number(digit)]);
  return `${digits}×10${exponent.startsWith('-') ? '⁻' : ''}${raised}`;
}

function asDigits(value: Value, verb: string): string {
  const bytes = typeof value === 'string' ? new TextEncoder().encode(value) : value;
  if (bytes instanceof Uint8Array && RADIX[verb] === 16)
    return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
  const whole = typeof value === 'boolean' && verb === 'b' ? BigInt(value) : numeric(value);
  return typeof whole === 'bigint'
    ? whole.toString(RADIX[verb])
    : misfit('decimal clause can only be used on integers', value);
}

export function format(template: string, values: Value[], charge: Meter): string {
  let next = 0;
  return template.replace(/%(?:\.(\d+))?(.?)/gs, (_, precision: string | undefined, verb: string) => {
    if (verb === '%') return '%';
    if (next >= values.length) fail(`index ${next} out of range`);
    const value = values[next++];
    if (verb === 's') return asText(value, charge);
    if (verb === 'f' || verb === 'e') return asDecimal(value, verb, Math.min(Number(precision ?? 6), MAX_PRECISION));
    if (!(verb in RADIX)) fail(`could not parse formatting clause: unrecognized formatting clause "${verb}"`);
    const digits = asDigits(value, verb);
    charge(digits.length / 10);
    return verb === 'X' ? digits.toUpperCase() : digits;
  });
}
