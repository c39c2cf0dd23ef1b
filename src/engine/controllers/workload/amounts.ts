export const MAX_INT32 = 2 ** 31 - 1;

/** A number, or a percentage of `total` such as `25%`. */
export function scaledAmount(
  amount: number | string | undefined,
  total: number,
  round: (value: number) => number,
): number {
  if (typeof amount !== 'string') return amount ?? 0;
  return round((parseInt(amount, 10) * total) / 100) || 0;
}

export function sumOf<T>(items: readonly T[], amountOf: (item: T) => number | undefined): number {
  return items.reduce((total, item) => total + (amountOf(item) ?? 0), 0);
}
