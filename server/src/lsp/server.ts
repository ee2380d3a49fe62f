import { createRequestHandler, startLanguageServer } from 'langium/lsp';
import { DocumentState } from 'langium';
import {
  createConnection,
  ProposedFeatures,
  type CancellationToken,
  type DefinitionParams,
} from 'vscode-languageserver/node.js';
import {
  DRAWING_REQUEST,
  NEEDS_REQUEST,
  type DocumentParams,
  type DrawingParams,
} from '../model/protocol.js';
import { Client } from './client.js';
import { DrawingThread } from './drawing/drawing-thread.js';
import { drawingOf } from './drawing/drawing.js';
import { inlineValuesOf } from './inline-values.js';
import { definitionsAt } from './navigation.js';
import { needsOf } from './needs.js';
import { createEditorServices } from './services.js';
import { Source } from './source.js';
import { outlineOf } from './structure.js';

export function serveLanguage(input: NodeJS.ReadableStream, output: NodeJS.WritableStream): void {
  const connection = createConnection(ProposedFeatures.all, input, output);
  const client = new Client();
  const shared = createEditorServices(connection, client);
  // First, since a later handler for a request replaces an earlier one.
  startLanguageServer(shared);

  const answer = <Params extends DocumentParams, Result>(
    method: string,
    compute: (source: Source, params: Params) => Result,
  ): void => {
    const handle = createRequestHandler<Params, Result>(
      (_, document, params) => compute(Source.of(document), params),
      shared,
      DocumentState.Validated,
    );
    connection.onRequest(method, async (params: Params, token: CancellationToken) => {
      // Langium does not know a document that was just opened until the updates ahead of it are done.
      await shared.workspace.WorkspaceManager.ready;
      await shared.workspace.WorkspaceLock.read(() => undefined);
      return handle(params, token);
    });
  };
  answer(NEEDS_REQUEST, ({ analysis }) => needsOf(analysis));
  // Langium has no provider for the first of these, and for the others none that every client understands.
  answer('textDocument/inlineValue', inlineValuesOf);
  answer('textDocument/definition', (source, { position, textDocument: { uri } }: DefinitionParams) =>
    definitionsAt(source, position).map((range) => ({ uri, range })),
  );
  answer('textDocument/documentSymbol', ({ analysis }, { textDocument: { uri } }) =>
    client.outline(outlineOf(analysis), uri),
  );
  const thread = new DrawingThread();
  answer(DRAWING_REQUEST, ({ analysis }, { tupleRows = 0 }: DrawingParams) =>
    drawingOf(analysis, (graph) => thread.draw({ graph, tupleRows })),
  );

  shared.workspace.ConfigurationProvider.onConfigurationSectionUpdate(() => {
    // A client that cannot refresh shows the change at its next request.
    if (client.capabilities.workspace?.inlayHint?.refreshSupport)
      connection.languages.inlayHint.refresh().catch(() => undefined);
  });
}
