import { hasLink } from '../../share/link.ts';

/** A plain link in a frame counts too, since whoever frames one means to show that project and no other. */
export const EMBEDDED = new URLSearchParams(location.search).has('embed') || (self !== top && hasLink(location.href));
