import { spawn } from 'node:child_process';
import { resolve } from 'node:path';
import {
  createMessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-languageserver/node.js';

/** The built language server, with one document open. */
export async function serving(text) {
  const server = spawn(process.execPath, [resolve(import.meta.dirname, '../../dist/klaim.cjs'), 'lsp']);
  const connection = createMessageConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  );
  connection.listen();
  await connection.sendRequest('initialize', { processId: null, rootUri: null, capabilities: {} });
  await connection.sendNotification('initialized', {});
  const textDocument = { uri: 'untitled:picture', languageId: 'klaim', version: 1, text };
  await new Promise((resolve) => {
    connection.onNotification('textDocument/publishDiagnostics', resolve);
    void connection.sendNotification('textDocument/didOpen', { textDocument });
  });
  const ask = (method, params) =>
    connection.sendRequest(method, { textDocument: { uri: textDocument.uri }, ...params });
  return {
    draw: () => ask('klaim/drawing'),
    hover: () => ask('textDocument/hover', { position: { line: 1, character: 1 } }),
    close: () => void server.kill(),
  };
}
