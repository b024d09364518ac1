import { zipSync, type Zippable } from 'fflate';
import { Download as DownloadIcon } from 'lucide-react';
import type { JSX } from 'react';
import { isError, type Diagnostic } from '../../base/diagnostic.ts';
import { saveFile } from '../ui/save.ts';
import { Facts, Message } from '../ui/text.tsx';
import type { Download, JobValue, Offer } from '../worker/jobs.ts';

const PURPOSES = {
  wgsl: 'standard WGSL, with its launch and bindings',
  module: 'takes a GPUDevice and your buffers; imports nothing',
  page: 'runs, verifies and times it, offline',
};

/** A larger file is mostly numbers, which would hold the page up and shrink little. */
const MOST_DEFLATED = 2 ** 20;

async function saveZip({ stem, files }: Offer): Promise<void> {
  const entries: Zippable = {};
  for (const { name, blob } of files)
    entries[name] = [new Uint8Array(await blob.arrayBuffer()), { level: blob.size > MOST_DEFLATED ? 0 : 6 }];
  saveFile(`${stem}.zip`, new Blob([zipSync(entries) as Uint8Array<ArrayBuffer>], { type: 'application/zip' }));
}

const sizeOf = ({ size }: Blob): string =>
  size < 1e6 ? `${Math.ceil(size / 1e3)} kB` : `${(size / 1e6).toFixed(1)} MB`;

function Files({ files }: { files: Download[] }): JSX.Element {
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

const MOST_PROBLEMS = 5;

function Problems({ diagnostics }: { diagnostics: Diagnostic[] }): JSX.Element {
  return (
    <ul className="export-problems">
      {diagnostics.slice(0, MOST_PROBLEMS).map((problem, index) => (
        <li key={index}>
          <b className={isError(problem) ? 'bad' : 'warn'}>{problem.severity}</b>{' '}
          {problem.file && <code>{`${problem.file}:${problem.line}`}</code>} <Message text={problem.message} />
        </li>
      ))}
    </ul>
  );
}

export function ExportResult({ offer, diagnostics, onTune }: JobValue<'export'> & { onTune(): void }): JSX.Element {
  if (!offer) {
    return (
      <div role="alert">
        <Problems diagnostics={diagnostics} />
      </div>
    );
  }
  const { facts, files, source, verdict, tuned } = offer;
  const searched = offer.speedup !== null;
  const unfinished = searched && !tuned;
  const tunable = source === 'cache-miss' || source === 'disabled' || unfinished;
  // The rest are among the facts, or are the project's own, which Problems lists already.
  const warnings = diagnostics.filter(
    ({ code }) => code === 'export-limit' || code === 'cache' || code === 'passed-over' || code === 'not-eligible',
  );
  const provenance =
    source === 'chosen'
      ? 'the contract’s chosen candidate'
      : tuned
        ? 'the tuned winner'
        : unfinished
          ? 'the best so far, of a search that was cut short'
          : 'the baseline, not a tuned winner';
  return (
    <>
      <div className="export-row export-source">
        <p role="status">
          {verdict === 'unverified' && <b className="warn">Unverified. </b>}
          {offer.sanitized.untested !== null && <b className="warn">Not sanitized. </b>}
          <b>This is {provenance}.</b>
          {tunable && ' Tuning may find a faster one.'}
        </p>
        {tunable && (
          <button className="button primary" onClick={onTune}>
            {unfinished ? 'Go on searching' : 'Tune first'}
          </button>
        )}
      </div>
      {warnings.length > 0 && <Problems diagnostics={warnings} />}
      <Files files={files} />
      <div className="export-row">
        <button className={tunable ? 'button' : 'button primary'} onClick={() => void saveZip(offer)}>
          Download all as a zip
        </button>
      </div>
      {/* The checkboxes above say why each value is fixed. */}
      <Facts facts={facts.filter(([name]) => name !== 'Fixed')} />
    </>
  );
}
