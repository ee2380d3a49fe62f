import { createRequestHandler, startLanguageServer } from 'langium/lsp';
import { DocumentState } from 'langium';
import { createConnection, ProposedFeatures, type CancellationToken } from 'vscode-languageserver/node.js';
import {
  DRAWING_REQUEST,
  NEEDS_REQUEST,
  type DocumentParams,
  type DrawingParams,
} from '../model/protocol.js';
import { DrawingThread } from './drawing/drawing-thread.js';
import { drawingOf } from './drawing/drawing.js';
import { inlineValuesOf } from './inline-values.js';
import { needsOf } from './needs.js';
import { createEditorServices } from './services.js';
import { Source } from './source.js';

export function serveLanguage(input: NodeJS.ReadableStream, output: NodeJS.WritableStream): void {
  const connection = createConnection(ProposedFeatures.all, input, output);
  const shared = createEditorServices(connection);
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
  answer('textDocument/inlineValue', inlineValuesOf);
  const thread = new DrawingThread();
  answer(DRAWING_REQUEST, ({ analysis }, { tupleRows = 0 }: DrawingParams) =>
    drawingOf(analysis, (graph) => thread.draw({ graph, tupleRows })),
  );

  shared.workspace.ConfigurationProvider.onConfigurationSectionUpdate(() => {
    // A client that cannot refresh shows the change at its next request.
    connection.languages.inlayHint.refresh().catch(() => undefined);
  });
  startLanguageServer(shared);
}
