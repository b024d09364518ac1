// The last line of an exported file is a digest of the rest, so a later export can tell its own work from anyone else's.
import { digest } from '../base/digest.ts';

function sealOf(name: string, body: string): string {
  const mark = `assay-export ${digest(body).slice(0, 16)}`;
  return name.endsWith('.html') ? `<!-- ${mark} -->\n` : `// ${mark}\n`;
}

export function sealed(name: string, body: string): string {
  return body + sealOf(name, body);
}

/** Whether an export wrote this text, and nobody has changed it since. */
export function isSealed(name: string, text: string): boolean {
  const end = text.lastIndexOf('\n', text.length - 2) + 1;
  return text.slice(end) === sealOf(name, text.slice(0, end));
}
