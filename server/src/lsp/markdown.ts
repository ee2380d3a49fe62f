import { shortened } from '../model/prose.js';

// A user's text reaches Markdown only through these, inside a fence that it cannot close.

const LONGEST_SHOWN = 300;

function fenceFor(text: string, least: number): string {
  return '`'.repeat(
    (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), least),
  );
}

export function inlineCode(text: string): string {
  const shown = shortened(text, LONGEST_SHOWN).replace(/[\r\n]/g, ' ');
  const fence = fenceFor(shown, 1);
  const padding = fence.length > 1 ? ' ' : '';
  return `${fence}${padding}${shown}${padding}${fence}`;
}

export function codeBlock(text: string, language: 'klaim' | 'text' = 'klaim'): string {
  const shown = text
    .split('\n')
    .map((line) => shortened(line, LONGEST_SHOWN))
    .join('\n');
  const fence = fenceFor(shown, 3);
  return `${fence}${language}\n${shown}\n${fence}`;
}

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}
