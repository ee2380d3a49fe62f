import { Uri, type Webview } from 'vscode';

const icon = (path: string): string =>
  `<svg viewBox="0 0 16 16" aria-hidden="true"><path d="${path}"/></svg>`;

const button = (id: string, name: string, key: string, path: string): string =>
  `<button id="${id}" aria-label="${name}" title="${name} (${key})">${icon(path)}</button>`;

/** The page holds nothing of the user's; all of that arrives in messages. */
export function pageHtml(webview: Webview, bundles: Uri): string {
  const address = (file: string): string => webview.asWebviewUri(Uri.joinPath(bundles, file)).toString();
  const { cspSource } = webview;
  return `<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy"
    content="default-src 'none'; script-src ${cspSource}; style-src ${cspSource}; base-uri 'none'; form-action 'none'">
  <title>Topology</title>
  <link rel="stylesheet" href="${address('topology-view.css')}">
</head>
<body>
  <header>
    <span id="summary"></span>
    ${button('zoom-out', 'Zoom out', '-', 'M3 8h10')}
    ${button('zoom-in', 'Zoom in', '+', 'M3 8h10M8 3v10')}
    ${button('fit', 'Fit to the view', '0', 'M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10')}
  </header>
  <p id="notice" role="status"></p>
  <main id="viewport" role="application" aria-label="Topology. The arrow keys move, and Enter goes to the source.">
    <div id="canvas"></div>
  </main>
  <details id="processes" hidden><summary>Processes</summary><ul></ul></details>
  <script src="${address('topology-view.js')}"></script>
</body>
</html>`;
}
