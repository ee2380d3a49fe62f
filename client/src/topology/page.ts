import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { Uri } from 'vscode';
import type { Tab } from './messages.js';

const icon = (path: string): string =>
  `<svg viewBox="0 0 16 16" aria-hidden="true"><path d="${path}"/></svg>`;

const button = (id: string, name: string, key: string, path: string): string =>
  `<button id="${id}" aria-label="${name}" title="${name} (${key})">${icon(path)}</button>`;

const tab = (id: Tab, name: string): string =>
  `<button role="tab" id="${id}-tab" aria-controls="${id}">${name}</button>`;

/**
 * The page holds nothing of the user's; all of that arrives in messages. Its script and style are part of it, since
 * in code-server a page's files do not load if another webview opens at the same moment.
 */
export function pageHtml(extensionUri: Uri): string {
  const bundle = (file: string): string =>
    readFileSync(Uri.joinPath(extensionUri, 'dist', file).fsPath, 'utf8');
  const nonce = randomUUID();
  return `<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy"
    content="default-src 'none'; script-src 'nonce-${nonce}'; style-src 'nonce-${nonce}'; base-uri 'none'; form-action 'none'">
  <title>Topology</title>
  <style nonce="${nonce}">${bundle('topology-view.css')}</style>
</head>
<body>
  <header>
    <div role="tablist" aria-label="Pictures">${tab('topology', 'Topology')}${tab('timeline', 'Timeline')}</div>
    <span id="summary"></span>
    <span id="timeline-summary"></span>
    ${button('zoom-out', 'Zoom out', '-', 'M3 8h10')}
    ${button('zoom-in', 'Zoom in', '+', 'M3 8h10M8 3v10')}
    ${button('fit', 'Fit to the view', '0', 'M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10')}
  </header>
  <main>
    <section id="topology" role="tabpanel" aria-labelledby="topology-tab">
      <p id="notice" role="status"></p>
      <p id="clock"></p>
      <div id="viewport" role="application" aria-label="Topology. The arrow keys move, and Enter goes to the source.">
        <div id="canvas"></div>
      </div>
      <details id="processes" hidden><summary>Processes</summary><ul></ul></details>
    </section>
    <section id="timeline" role="tabpanel" aria-labelledby="timeline-tab">
      <p id="no-run">Debug the program, and its steps appear here. F5 starts it.</p>
      <div id="scroller" role="application" aria-label="Timeline. The arrow keys move, and Enter takes the run to a step.">
        <div id="sheet"><div id="names" aria-hidden="true"><svg></svg></div><div id="steps"></div></div>
      </div>
    </section>
  </main>
  <script nonce="${nonce}">${bundle('topology-view.js')}</script>
</body>
</html>`;
}
