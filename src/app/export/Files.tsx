import { zipSync, type Zippable } from 'fflate';
import { Download as DownloadIcon } from 'lucide-react';
import type { JSX } from 'react';
import { saveFile } from '../ui/save.ts';
import type { Download, Offer } from '../worker/jobs.ts';

const PURPOSES = {
  wgsl: 'standard WGSL, with its launch and bindings',
  module: 'takes a GPUDevice and your buffers; imports nothing',
  page: 'runs, verifies and times it, offline',
};

/** A larger file is mostly numbers, which would hold the page up and shrink little. */
const MOST_DEFLATED = 2 ** 20;

export async function saveZip({ stem, files }: Offer): Promise<void> {
  const entries: Zippable = {};
  for (const { name, blob } of files)
    entries[name] = [new Uint8Array(await blob.arrayBuffer()), { level: blob.size > MOST_DEFLATED ? 0 : 6 }];
  saveFile(`${stem}.zip`, new Blob([zipSync(entries) as Uint8Array<ArrayBuffer>], { type: 'application/zip' }));
}

const sizeOf = ({ size }: Blob): string =>
  size < 1e6 ? `${Math.ceil(size / 1e3)} kB` : `${(size / 1e6).toFixed(1)} MB`;

export function Files({ files }: { files: Download[] }): JSX.Element {
  return (
    <ul className="export-files" aria-label="Files">
      {files.map(({ name, kind, blob }) => (
        <li key={name}>
          <button className="link mono" aria-label={`Download ${name}`} onClick={() => saveFile(name, blob)}>
            <DownloadIcon />
            {name}
          </button>
          <small>{PURPOSES[kind]}</small>
          <small>{sizeOf(blob)}</small>
        </li>
      ))}
    </ul>
  );
}
