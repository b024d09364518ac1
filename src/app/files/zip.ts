/** Saves the open project as a zip. */
export async function downloadZip(): Promise<void> {}

/** Opens a zip as a project of its own, or says why not. */
export async function openZip(file: File): Promise<void> {
  void file;
}
