import type { Output } from '../output.ts';

export async function init(dir: string): Promise<Output> {
  throw new Error(dir);
}
