const LETTER = /\p{L}/u;

function digitsFrom(text: string, start: number): string {
  return /^\d*/.exec(text.slice(start))?.[0] ?? '';
}

/** go-yaml's order of keys: letters come after everything else, and runs of digits compare as numbers. */
export function compareKeys(a: string, b: string): number {
  let at = 0;
  while (at < a.length && at < b.length && a[at] === b[at]) at++;
  if (at === a.length || at === b.length) return a.length - b.length;

  const byCode = a.charCodeAt(at) - b.charCodeAt(at);
  const [aIsLetter, bIsLetter] = [LETTER.test(a[at]), LETTER.test(b[at])];
  if (aIsLetter && bIsLetter) return byCode;
  if (aIsLetter || bIsLetter) return aIsLetter ? 1 : -1;

  // A zero is not a leading one where the shared part ends in a number.
  const lead = (a[at] === '0' || b[at] === '0') && /[1-9]0*$/.test(a.slice(0, at)) ? '1' : '0';
  const [aDigits, bDigits] = [digitsFrom(a, at), digitsFrom(b, at)];
  const asInt64 = (digits: string): bigint => BigInt.asIntN(64, BigInt(lead + digits));
  return Number(asInt64(aDigits) - asInt64(bDigits)) || aDigits.length - bDigits.length || byCode;
}
