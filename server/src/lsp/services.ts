import { DefaultServiceRegistry, EmptyFileSystem, inject, URI, type LangiumCoreServices } from 'langium';
import {
  createDefaultModule,
  createDefaultSharedModule,
  DefaultDocumentUpdateHandler,
  type LangiumSharedServices,
} from 'langium/lsp';
import type { Connection, TextDocumentChangeEvent } from 'vscode-languageserver';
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

export function createEditorServices(connection?: Connection): LangiumSharedServices {
  const shared = inject(
    createDefaultSharedModule({ connection, ...EmptyFileSystem }),
    KlaimGeneratedSharedModule,
    {
      ServiceRegistry: (services: LangiumSharedServices) => new SingleLanguageRegistry(services),
      lsp: { DocumentUpdateHandler: (services: LangiumSharedServices) => new OpenDocumentsHandler(services) },
    },
  );
  shared.ServiceRegistry.register(
    inject(createDefaultModule({ shared }), KlaimGeneratedModule, KlaimSyntaxModule, KlaimEditorModule),
  );
  return shared;
}
