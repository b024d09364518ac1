import type { Code } from './codes.ts';
import type { Diagnostic, Span } from './diagnostic.ts';
import { fail } from './outcome.ts';
import { didYouMean } from './suggest.ts';

/** Text for contracts, kernels and references; bytes for data, and for text that is not UTF-8. */
export type FileContent = string | Uint8Array;

/** A folder of files, by their paths inside it, with `/` between folders. Each is a `normalPath`. */
export type Project = ReadonlyMap<string, FileContent>;

export type FileKind = 'contract' | 'wgsl' | 'reference' | 'data';

/** A file as a contract names it. */
export interface FileRef {
  /** From the project's root. */
  path: string;
  /** Where the contract names it. */
  span: Span;
}

/** The part of a folder that is its project. */
export interface FolderProject {
  /** The project's files, as the listing spells them and in its order. */
  paths: string[];
  /** About files that were left out, and were likely meant to be in. */
  diagnostics: Diagnostic[];
}

export const PROJECT_LIMITS = { files: 2000, pathLength: 255, textBytes: 4 * 2 ** 20, totalBytes: 2 ** 30 };

/** What a file is to Assay, by its ending in any letter case. A file of no kind is in a project if a shader includes it. */
export function kindOf(path: string): FileKind | undefined {
  if (/\.fkc\.md$/i.test(path)) return 'contract';
  if (/\.w[ge]sl$/i.test(path)) return 'wgsl';
  if (/\.m?js$/i.test(path)) return 'reference';
  return /\.(np[yz]|safetensors)$/i.test(path) || isImagePath(path) ? 'data' : undefined;
}

/** A data file that holds several tensors, by name. */
export const isArchive = (path: string): boolean => /\.(npz|safetensors)$/i.test(path);

/** By its ending. Assay decodes PNG and JPEG, and says of the others that it does not. */
export const isImagePath = (path: string): boolean => /\.(png|jpe?g|gif|webp|avif|bmp)$/i.test(path);

/** Whether a file or folder of this name is hidden, or holds installed packages. No contract is sought there. */
export function isPassedOver(name: string): boolean {
  return name.startsWith('.') || ['node_modules', 'site-packages', '__pycache__'].includes(name);
}

/** Names that differ only in how their accents are encoded are one name. A project spells it in the composed form. */
export function normalPath(path: string): string {
  return path.normalize('NFC');
}

/** For files that were stored under any spelling. Where two have one name, both stay as they are. */
export function withNormalPaths(files: Project): Project {
  if ([...files.keys()].every((path) => path === normalPath(path))) return files;
  const project = new Map<string, FileContent>();
  for (const [path, content] of files) {
    const normal = normalPath(path);
    project.set(files.has(normal) || project.has(normal) ? path : normal, content);
  }
  return project;
}

export function contractsOf(project: Project): string[] {
  return [...project.keys()].filter((path) => kindOf(path) === 'contract').sort();
}

/** Turns a file's bytes into its content, which drops a BOM. Text that is not UTF-8 stays bytes, so none of it is lost. */
export function contentOf(path: string, bytes: Uint8Array): FileContent {
  try {
    return kindOf(path) === 'data' ? bytes : new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return bytes;
  }
}

export const notUtf8 = (path: string): string =>
  `\`${path}\` is not UTF-8: it may be UTF-16 or Latin-1. Save it as UTF-8.`;

/** The project path that `written` means in the file `from`; undefined if it leaves the project. */
export function resolvePath(from: string, written: string): string | undefined {
  if (/^([\\/]|[a-z][a-z0-9+.-]*:)/i.test(written)) return undefined;
  const parts = from.split('/').slice(0, -1);
  for (const part of written.split(/[\\/]/)) {
    if (part === '..') {
      if (parts.pop() === undefined) return undefined;
    } else if (part !== '' && part !== '.') parts.push(part);
  }
  return normalPath(parts.join('/'));
}

/** Why `path` cannot name a file of a project, if it cannot. */
export function pathMistake(path: string): string | undefined {
  if (path.length > PROJECT_LIMITS.pathLength) return `is longer than ${PROJECT_LIMITS.pathLength} characters`;
  if (resolvePath('', path) === undefined) return 'leaves the project';
  if (/[\\:*?"<>|\p{Cc}]/u.test(path)) return 'holds a character that some file systems forbid';
  const isSound = path.split('/').every((part) => part !== '' && !part.startsWith('.'));
  return isSound ? undefined : 'has an empty or hidden part';
}

function read(project: Project, { path, span }: FileRef, code: Code): FileContent {
  return (
    project.get(path) ?? fail(code, `The project has no file \`${path}\`.${didYouMean(path, project.keys())}`, span)
  );
}

export function readText(project: Project, file: FileRef, code: Code): string {
  const content = read(project, file, code);
  return typeof content === 'string' ? content : fail(code, notUtf8(file.path), file.span);
}

export function readBytes(project: Project, file: FileRef, code: Code): Uint8Array {
  const content = read(project, file, code);
  return typeof content === 'string' ? fail(code, `\`${file.path}\` is not a data file.`, file.span) : content;
}
