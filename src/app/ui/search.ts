/** A test for text that holds every word of `search`, in any letter case. */
export function matcher(search: string): (...texts: string[]) => boolean {
  const words = search.toLowerCase().match(/\S+/g) ?? [];
  return (...texts) => {
    const text = texts.join(' ').toLowerCase();
    return words.every((word) => text.includes(word));
  };
}
