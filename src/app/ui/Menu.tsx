import { ChevronDown } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import { useRef, useState, type JSX, type ReactNode } from 'react';

interface MenuProps {
  label: ReactNode;
  /** For its button. */
  className?: string;
  onOpen?: () => void;
  children: ReactNode;
}

/** Its button acts on a click like any other. Radix's acts on a press, which cannot tell that it is a double click's second. */
export function Menu({ label, className = '', onOpen, children }: MenuProps): JSX.Element {
  const [open, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  function change(next: boolean): void {
    setOpen(next);
    if (next) onOpen?.();
  }
  return (
    <DropdownMenu.Root modal={false} open={open} onOpenChange={change}>
      <DropdownMenu.Trigger
        ref={button}
        className={`button quiet ${className}`}
        onPointerDown={(event) => event.preventDefault()}
        onClick={() => change(!open)}
      >
        {label}
        <ChevronDown />
      </DropdownMenu.Trigger>
      <DropdownMenu.Content
        className="popup menu"
        align="start"
        sideOffset={4}
        collisionPadding={8}
        onInteractOutside={(event) => button.current!.contains(event.target as Node) && event.preventDefault()}
      >
        {children}
      </DropdownMenu.Content>
    </DropdownMenu.Root>
  );
}

export function MenuItem({ onSelect, children }: { onSelect: () => unknown; children: ReactNode }): JSX.Element {
  return (
    <DropdownMenu.Item className="menu-item" onSelect={onSelect}>
      {children}
    </DropdownMenu.Item>
  );
}

export function MenuHeading({ children }: { children: string }): JSX.Element {
  return <DropdownMenu.Label className="menu-heading caption">{children}</DropdownMenu.Label>;
}

export function MenuRule(): JSX.Element {
  return <DropdownMenu.Separator className="menu-rule" />;
}
