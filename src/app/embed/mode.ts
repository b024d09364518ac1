import { hasLink } from '../../share/link.ts';

/** A plain link in a frame counts too, so that no other site can put the visitor's work inside its page. */
export const EMBEDDED = new URLSearchParams(location.search).has('embed') || (self !== top && hasLink(location.href));
