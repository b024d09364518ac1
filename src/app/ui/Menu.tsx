import { DropdownMenu } from 'radix-ui';
import type { JSX, ReactNode } from 'react';

interface MenuProps {
  /** The button that opens it. */
  trigger: ReactNode;
  onOpen?: () => void;
  children: ReactNode;
}

export function Menu({ trigger, onOpen, children }: MenuProps): JSX.Element {
  return (
    <DropdownMenu.Root modal={false} onOpenChange={(open) => open && onOpen?.()}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Content className="popup menu" align="start" sideOffset={4} collisionPadding={8}>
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

export function MenuGroup({ label, children }: { label: string; children: ReactNode }): JSX.Element {
  return (
    <DropdownMenu.Group className="menu-group" aria-label={label}>
      <DropdownMenu.Label className="caption">{label}</DropdownMenu.Label>
      {children}
    </DropdownMenu.Group>
  );
}
