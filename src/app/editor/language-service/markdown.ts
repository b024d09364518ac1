// Monaco shows help as Markdown. Help quotes the project, which may be untrusted, so all of it is written as text.

/** Keeps `code` as code, and escapes every other sign, so that nothing becomes a link, an image or HTML. */
export function paragraph(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/(?<!`)`[^`]+`(?!`)|[!-/:-@[-`{-~]/g, (found) => (found.length > 1 ? found : `\\${found}`));
}

export function listing(code: string, language: string): string {
  // No run of backticks inside may be as long as the fence.
  return `\`\`\`${language}\n${code.replace(/`{3,}/g, '``')}\n\`\`\``;
}
