// The one way in which the command line writes files.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { AssayError } from '../base/outcome.ts';
import type { FileContent } from '../base/project.ts';

const CAUSES: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'it would pass the limit on the size of a file',
  EROFS: 'the disk is read-only',
  EACCES: 'permission is denied',
};

// Node ignores this signal, so that a write past `ulimit -f` is an error. The libraries' exit hooks would make it fatal.
process.on('SIGXFSZ', () => {});

/** A failed write, which left the file as it was. */
export class WriteFailure extends AssayError {
  /** `why` is a clause. */
  constructor(
    file: string,
    readonly why: string,
  ) {
    super('system', `\`${file}\` could not be written: ${why}. No existing file was changed.`);
  }
}

/**
 * Replaces each file in one step, and none until all are written in full and `recheck` has not thrown. A file keeps its
 * mode, and its other hard links keep the old content. A symbolic link is followed, so the caller must rule those out.
 */
export function writeFiles(files: [file: string, content: FileContent][], recheck?: () => void): void {
  const [first, ...rest] = files;
  if (!first) return recheck?.();
  const [file, content] = first;
  try {
    mkdirSync(dirname(file), { recursive: true });
    // The library takes a short write, as to a disk that fills up, for a whole one. So it is given nothing to write.
    writeFileAtomic.sync(file, '', {
      tmpfileCreated(temporary) {
        writeFileSync(temporary, content, { flush: true });
        writeFiles(rest, recheck);
      },
    });
  } catch (thrown) {
    const { code, syscall, message } = thrown as NodeJS.ErrnoException;
    throw syscall ? new WriteFailure(file, CAUSES[code!] ?? message) : thrown;
  }
}
