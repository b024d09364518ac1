import { create } from 'zustand';

export interface Notice {
  /** A later notice on the same topic replaces this one. */
  topic: string;
  tone: 'info' | 'error';
  /** Names in backticks are shown as code. */
  text: string;
  action?: { label: string; run: () => void };
}

export const useNotices = create<{ notices: Notice[] }>(() => ({ notices: [] }));

export function notify(notice: Notice): void {
  useNotices.setState(({ notices }) => ({
    notices: [...notices.filter(({ topic }) => topic !== notice.topic), notice],
  }));
}

export function dismiss(topic: string): void {
  const { notices } = useNotices.getState();
  const left = notices.filter((notice) => notice.topic !== topic);
  // Every save dismisses one that is seldom there.
  if (left.length < notices.length) useNotices.setState({ notices: left });
}

/** The cause of a failure, to put in brackets in a notice. */
export function causeOf(thrown: unknown): string {
  return (thrown instanceof Error ? thrown.message || thrown.name : String(thrown)).replace(/\.$/, '');
}
