import { ChevronDown } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { JSX, ReactNode } from 'react';

interface MenuProps {
  label: string;
  /** Takes the label's place on a narrow screen. */
  icon: ReactNode;
  onOpen?: () => void;
  children: ReactNode;
}

export function Menu({ label, icon, onOpen, children }: MenuProps): JSX.Element {
  return (
    <DropdownMenu.Root modal={false} onOpenChange={(open) => open && onOpen?.()}>
      <DropdownMenu.Trigger className="button quiet">
        <span className="narrow-only">{icon}</span>
        <span className="wide-only">{label}</span>
        <ChevronDown />
      </DropdownMenu.Trigger>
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

export function MenuRule(): JSX.Element {
  return <DropdownMenu.Separator className="menu-rule" />;
}
