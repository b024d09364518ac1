import { Component, Suspense, type ReactNode } from 'react';
import { causeOf } from '../session/page.ts';

interface Props {
  what: string;
  /** It says nothing while it loads, where a line of text would move what is round it. */
  quiet?: boolean;
  children: ReactNode;
}

/** Holds a part of the screen that loads late. If it fails, the rest of the screen goes on, and so does saving. */
export class Deferred extends Component<Props, { cause: string | null }> {
  override state = { cause: null };

  static getDerivedStateFromError(thrown: unknown): { cause: string } {
    return { cause: causeOf(thrown) };
  }

  override render(): ReactNode {
    const { what, quiet, children } = this.props;
    if (this.state.cause === null) {
      return <Suspense fallback={!quiet && <p className="empty">Loading {what}…</p>}>{children}</Suspense>;
    }
    return (
      <p className="empty" role="alert">
        Could not show {what} ({this.state.cause}). Reload the page to try again.
      </p>
    );
  }
}
