/** JavaScript that this folder has written. No user's text is ever part of it. */
export type Code = string;

/** Collects the values that a piece of generated code refers to, and compiles it. */
export class Source {
  private readonly names = new Map<unknown, Code>();

  /** The name under which the code gets a text, an object or a function. */
  constant(value: unknown): Code {
    if (typeof value === 'number' || typeof value === 'boolean' || value === null) return `(${value})`;
    const name = this.names.get(value) ?? `k${this.names.size}`;
    this.names.set(typeof value === 'string' ? interned(value) : value, name);
    return name;
  }

  call(callee: (...args: never[]) => unknown, ...args: Code[]): Code {
    return `${this.constant(callee)}(${args.join()})`;
  }

  /** `code` is a function expression. */
  compile<Compiled>(code: Code): Compiled {
    const constants = [...this.names.values()].map((name, position) => `const ${name} = table[${position}];`);
    // eslint-disable-next-line @typescript-eslint/no-implied-eval -- The one place where code is generated.
    const link = new Function('table', `'use strict'; ${constants.join('')} return (${code});`);
    return (link as (table: unknown[]) => Compiled)([...this.names.keys()]);
  }
}

/** V8 keeps one copy of each property's name, and compares such texts by their address. */
export function interned(text: string): string {
  return Object.keys({ [text]: null })[0] as string;
}
