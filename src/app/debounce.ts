/** How long typing must pause before a live run starts. */
export const DEBOUNCE_MS = 150;
