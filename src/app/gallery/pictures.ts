const URLS = import.meta.glob<string>('./pictures/*.webp', { query: '?no-inline', import: 'default', eager: true });

/** The address of an example's picture, which `npm run pictures` makes. */
export const pictureOf = (id: string): string | undefined => URLS[`./pictures/${id}.webp`];
