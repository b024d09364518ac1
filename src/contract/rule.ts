/** Rules such as `passthrough(x)` and `matmul(a, b)`. */
export interface Rule {
  name: string;
  args: string[];
}

/** Text of any other form is a rule of that name with no arguments. */
export function parseRule(text: string): Rule {
  const [, name, args] = /^(\w+)\s*\((.*)\)$/s.exec(text.trim()) ?? [];
  return name ? { name, args: args!.split(',').map((arg) => arg.trim()) } : { name: text.trim(), args: [] };
}
