/** XML that is safe to write out. A plain string is always text, so nothing of a user's can become a tag. */
export class Markup {
  constructor(readonly xml: string) {}
}

export type Content = Markup | string | undefined | false;
type Attributes = Readonly<Record<string, string | number | undefined>>;

export function element(name: string, attributes: Attributes, ...children: readonly Content[]): Markup {
  const written = Object.entries(attributes).map(([key, value]) => {
    if (value === undefined) return '';
    return ` ${key}="${typeof value === 'number' ? Math.round(value * 10) / 10 : escaped(value)}"`;
  });
  const inner = children.map((child) => (child instanceof Markup ? child.xml : escaped(child || '')));
  return new Markup(`<${name}${written.join('')}>${inner.join('')}</${name}>`);
}

/** What XML forbids, and what would break the line or reorder the text around it. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029\uFFFE\uFFFF]/gu;

/** Spells out the characters that cannot be shown, as a string literal would. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

function escaped(text: string): string {
  return printable(text).replace(/[<>&"]/g, (found) => `&#${found.charCodeAt(0)};`);
}
