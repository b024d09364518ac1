/** Resolves to whether the clipboard took the text. It may refuse, and pages served over plain HTTP have none. */
export async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}
