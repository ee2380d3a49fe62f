import { createRequestHandler, startLanguageServer } from 'langium/lsp';
import { DocumentState } from 'langium';
import { createConnection, ProposedFeatures } from 'vscode-languageserver/node.js';
import { NEEDS_REQUEST, type DocumentParams, type Needs } from '../model/protocol.js';
import { needsOf } from './needs.js';
import { createEditorServices } from './services.js';
import { Source } from './source.js';

export function serveLanguage(input: NodeJS.ReadableStream, output: NodeJS.WritableStream): void {
  const connection = createConnection(ProposedFeatures.all, input, output);
  const shared = createEditorServices(connection);
  const answer = <Result>(method: string, compute: (source: Source) => Result): void =>
    void connection.onRequest(
      method,
      createRequestHandler<DocumentParams, Result>(
        (_, document) => compute(Source.of(document)),
        shared,
        DocumentState.Validated,
      ),
    );
  answer<Needs>(NEEDS_REQUEST, ({ analysis }) => needsOf(analysis));

  shared.workspace.ConfigurationProvider.onConfigurationSectionUpdate(() => {
    // A client that cannot refresh shows the change at its next request.
    connection.languages.inlayHint.refresh().catch(() => undefined);
  });
  startLanguageServer(shared);
}
