import { resolvePath, type Project } from '../../base/project.ts';
import { relativePath } from '../webgpu/parts.ts';

export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);

/** One file's change of path, and what that does to relative paths. */
export class Move {
  /** The project with the file at its new path, and no text changed. */
  readonly after: Project;

  constructor(
    readonly before: Project,
    readonly from: string,
    readonly to: string,
  ) {
    this.after = new Map([...before].map(([path, content]) => [this.pathAfter(path), content]));
  }

  get keepsFolder(): boolean {
    return folderOf(this.from) === folderOf(this.to);
  }

  pathAfter(path: string): string {
    return path === this.from ? this.to : path;
  }

  /** What `file` must write in place of the path `written` to reach the same file. Undefined if it need not change. */
  rewritten(file: string, written: string): string | undefined {
    const meant = resolvePath(file, written);
    if (meant === undefined || !this.before.has(meant)) return undefined;
    const [writer, target] = [this.pathAfter(file), this.pathAfter(meant)];
    if (resolvePath(writer, written) === target) return undefined;
    // A leading `./`, or a `\` between folders, is the author's own way to write it.
    return this.keepsFolder ? written.replace(/[^\\/]*$/, () => nameOf(target)) : relativePath(writer, target);
  }
}
