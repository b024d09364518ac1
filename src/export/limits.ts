/** The inputs and expected values that a page may carry, before compression. The page is at most a third larger. */
export const MAX_PAGE_BYTES = 2 ** 27;
