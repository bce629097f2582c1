export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

export function percent(share: number, digits = 1): string {
  return `${(share * 100).toFixed(digits)}%`;
}

export function usd(amount: number): string {
  const digits = amount < 1 ? { maximumSignificantDigits: 3 } : { minimumFractionDigits: 2, maximumFractionDigits: 2 };
  return `$${amount.toLocaleString('en-US', digits)}`;
}

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.flatMap((part) => (part ? [part.trim()] : [])).join('\n\n');
}

/** Such as "+15%": how far `value` lies from `base`. */
/** From ten times the base on, it is a multiple, which is easier to read. */
export function percentChange(value: number, base: number): string {
  if (value >= 10 * base) return `${Math.round(value / base)}×`;
  const change = Math.round((value / base - 1) * 100);
  return `${change < 0 ? '-' : '+'}${Math.abs(change)}%`;
}

export function inHundred(count: number, total: number): string {
  return total === 0 ? '-' : ((100 * count) / total).toFixed(count > 0 && count * 100 < total ? 2 : 1);
}
