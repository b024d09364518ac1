/** The name of the sweep that a case is part of: `sizes` for `sizes[len=64]`. */
export function sweepOf(name: string | undefined): string | undefined {
  return /^(.+)\[[^[]*=[^[]*\]$/.exec(name ?? '')?.[1];
}
