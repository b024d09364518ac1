import './welcome.css';
import { ClipboardPaste, GraduationCap, LayoutGrid, X } from 'lucide-react';
import type { JSX } from 'react';
import { askForShader } from '../import/PasteButton.tsx';
import { COURSE, openLesson } from '../lessons/course.ts';
import { showDialog } from '../session/page.ts';
import { useWelcome } from '../workspace/open.ts';

/** What Assay is, and three ways on, above the project of a first visit. */
export function Welcome(): JSX.Element | null {
  if (!useWelcome()) return null;
  return (
    <section className="welcome" aria-label="Welcome">
      <p>
        <b>Write WebGPU compute kernels.</b> Assay verifies and times them as you type.
      </p>
      <div className="buttons">
        <button className="button" onClick={() => void openLesson(COURSE[0]!)}>
          <GraduationCap />
          Start learning
        </button>
        <button className="button" aria-haspopup="dialog" onClick={askForShader}>
          <ClipboardPaste />
          Paste a shader
        </button>
        <button className="button" aria-haspopup="dialog" onClick={() => showDialog('gallery')}>
          <LayoutGrid />
          Browse examples
        </button>
      </div>
      <button className="button quiet icon" aria-label="Close the welcome" onClick={() => useWelcome.setState(false)}>
        <X />
      </button>
    </section>
  );
}
