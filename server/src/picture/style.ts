/** For each role: its colour in the editor's theme, and on a light and a dark page of its own. */
const COLOURS = {
  page: ['var(--vscode-editor-background)', '#ffffff', '#1f1f1f'],
  text: ['var(--vscode-editor-foreground)', '#1f2328', '#e0e0e0'],
  faint: [
    'color-mix(in srgb, var(--vscode-editor-foreground) 80%, var(--vscode-editor-background))',
    '#59636e',
    '#a6a6a6',
  ],
  group: [
    'color-mix(in srgb, var(--vscode-editor-foreground) 4%, var(--vscode-editor-background))',
    '#f6f7f9',
    '#272727',
  ],
  border: [
    'var(--vscode-contrastBorder, color-mix(in srgb, var(--vscode-editor-foreground) 30%, var(--vscode-editor-background)))',
    '#bcc3cb',
    '#555555',
  ],
  spout: ['var(--vscode-charts-green)', '#1a7f37', '#89d185'],
  call: ['var(--vscode-textLink-foreground)', '#0969da', '#4daafc'],
  location: ['var(--vscode-charts-purple)', '#7a3fc4', '#b180d7'],
  wait: ['var(--vscode-editorWarning-foreground)', '#b07500', '#d7b036'],
  fault: ['var(--vscode-errorForeground)', '#cf222e', '#f48771'],
} as const;

export type Palette = Readonly<Record<keyof typeof COLOURS, string>>;

export const SANS = 'system-ui, "Segoe UI", Helvetica, Arial, sans-serif';
export const MONOSPACE = 'ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace';

function palette(column: 0 | 1 | 2): Palette {
  return Object.fromEntries(
    Object.entries(COLOURS).map(([role, colours]) => [role, colours[column]]),
  ) as Palette;
}

function rules({ page, text, faint, group, border, spout, call, location }: Palette): string {
  return `
    text { fill: ${text}; font-family: ${SANS}; font-size: 10px }
    .code { font-family: ${MONOSPACE}; font-size: 11.5px; white-space: pre }
    .kind, .title { font-weight: 600 }
    .note { fill: ${faint} }
    .page { fill: ${page} }
    .box { fill: ${page}; stroke: ${border} }
    .group .box { fill: ${group}; stroke-opacity: 0.5 }
    .spout .box { stroke: ${spout}; stroke-width: 1.5 }
    .spout .kind { fill: ${spout} }
    .location .box { stroke: ${location}; stroke-width: 1.5 }
    .output .box { fill: ${location}; fill-opacity: 0.1 }
    .location .title, .access text { fill: ${location} }
    .line { fill: none; stroke: ${faint}; stroke-width: 1.2 }
    .tip { fill: ${faint} }
    .halo { fill: ${group} }
    .start .line, .call .line { stroke: ${call} }
    .start .tip, .call .tip { fill: ${call} }
    .start .line { stroke-dasharray: 5 3 }
    .return .line { stroke-dasharray: 2 2 }
    .access .line { stroke: ${location} }
    .access .tip { fill: ${location} }
  `;
}

export function editorStyle(rulesFor: (palette: Palette) => string): string {
  return rulesFor(palette(0)).replace(/\s+/g, ' ');
}

/** Without variables, which many programs that read SVG do not know. */
export function standaloneStyle(rulesFor: (palette: Palette) => string): string {
  const [light, dark] = [rulesFor(palette(1)), rulesFor(palette(2))];
  return `${light}@media (prefers-color-scheme: dark) {${dark}}`.replace(/\s+/g, ' ');
}

export const EDITOR_STYLE = editorStyle(rules);
export const STANDALONE_STYLE = standaloneStyle(rules);
