import { DefaultServiceRegistry, EmptyFileSystem, inject, URI, type LangiumCoreServices } from 'langium';
import {
  createDefaultModule,
  createDefaultSharedModule,
  DefaultDocumentUpdateHandler,
  DefaultLanguageServer,
  type LangiumSharedServices,
} from 'langium/lsp';
import type {
  Connection,
  InitializeParams,
  InitializeResult,
  TextDocumentChangeEvent,
} from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { KlaimGeneratedModule, KlaimGeneratedSharedModule } from '../language/generated/module.js';
import { KlaimSyntaxModule } from '../language/klaim-module.js';
import { KlaimEditorModule } from './providers.js';

/** Whatever an editor opens with this server is sKLAIM, be it untitled or a file with another ending. */
class SingleLanguageRegistry extends DefaultServiceRegistry {
  override getServices(): LangiumCoreServices {
    return this.all[0] as LangiumCoreServices;
  }
}

/** A program is one file, so only open documents matter and the disk is never read or watched. */
class OpenDocumentsHandler extends DefaultDocumentUpdateHandler {
  protected override registerFileWatcher(): void {}

  didCloseDocument({ document }: TextDocumentChangeEvent<TextDocument>): void {
    this.fireDocumentUpdate([], [URI.parse(document.uri)]);
  }
}

/** Langium has no provider for inline values, so server.ts answers that request itself. */
class KlaimLanguageServer extends DefaultLanguageServer {
  protected override buildInitializeResult(params: InitializeParams): InitializeResult {
    const result = super.buildInitializeResult(params);
    return { ...result, capabilities: { ...result.capabilities, inlineValueProvider: true } };
  }
}

export function createEditorServices(connection?: Connection): LangiumSharedServices {
  const shared = inject(
    createDefaultSharedModule({ connection, ...EmptyFileSystem }),
    KlaimGeneratedSharedModule,
    {
      ServiceRegistry: (services: LangiumSharedServices) => new SingleLanguageRegistry(services),
      lsp: {
        DocumentUpdateHandler: (services: LangiumSharedServices) => new OpenDocumentsHandler(services),
        LanguageServer: (services: LangiumSharedServices) => new KlaimLanguageServer(services),
      },
    },
  );
  shared.ServiceRegistry.register(
    inject(createDefaultModule({ shared }), KlaimGeneratedModule, KlaimSyntaxModule, KlaimEditorModule),
  );
  return shared;
}
