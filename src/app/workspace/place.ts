// Which project a tab shows is kept in its history entry. So each tab comes back to its own after a reload, and Back
// leads from a link to what was open before it.
import * as z from 'zod/mini';

const PLACE = z.union([
  z.object({ kind: z.literal('saved'), id: z.string() }),
  z.object({ kind: z.literal('example'), id: z.string() }),
  z.object({ kind: z.literal('link'), url: z.string() }),
  z.object({ kind: z.enum(['folder', 'new']) }),
]);
const ENTRY = z.object({ place: PLACE, file: z.nullable(z.string()) });

export type Place = z.infer<typeof PLACE>;
export type Entry = z.infer<typeof ENTRY>;

export function recall(): Entry | undefined {
  return ENTRY.safeParse(history.state).data;
}

/** A link stays in the address bar only while it is what the screen shows. */
export function remember(entry: Entry): void {
  const url = new URL(location.href);
  url.hash = entry.place.kind === 'link' ? new URL(entry.place.url).hash : '';
  history.replaceState(entry, '', url);
}
