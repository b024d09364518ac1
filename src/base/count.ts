/** With commas between thousands, whatever the machine's locale, since the text round it is English. */
export function formatNumber(value: number): string {
  return value.toLocaleString('en-US');
}

export function counted(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? '' : 's'}`;
}
