import type { ClientCapabilities } from 'vscode-languageserver';
import {
  InsertTextFormat,
  MarkupContent,
  MarkupKind,
  type CompletionItem,
  type DocumentSymbol,
  type Hover,
  type SignatureHelp,
  type SymbolInformation,
} from 'vscode-languageserver-types';
import { openingWords } from './completion/snippets.js';
import type { InputChooser } from './input-columns.js';

/** The editor at the other end. Features give their richest answer, and this cuts it to what the editor takes. */
export class Client {
  /** Known from `initialize` on. */
  capabilities: ClientCapabilities = {};
  /** Present if it knows the inputs' files. */
  chosenInput: InputChooser | undefined;

  completion({ insertTextFormat, textEdit, ...item }: CompletionItem): CompletionItem {
    const { snippetSupport, documentationFormat } =
      this.capabilities.textDocument?.completion?.completionItem ?? {};
    const documentation = inFormat(item.documentation, documentationFormat);
    return textEdit && insertTextFormat === InsertTextFormat.Snippet && !snippetSupport
      ? { ...item, documentation, textEdit: { ...textEdit, newText: openingWords(textEdit.newText) } }
      : { ...item, documentation, textEdit, insertTextFormat };
  }

  hover(hover: Hover | undefined): Hover | undefined {
    const formats = this.capabilities.textDocument?.hover?.contentFormat;
    return hover && { ...hover, contents: inFormat(hover.contents, formats) };
  }

  signatureHelp(help: SignatureHelp | undefined): SignatureHelp | undefined {
    if (!help) return undefined;
    const { documentationFormat, parameterInformation } =
      this.capabilities.textDocument?.signatureHelp?.signatureInformation ?? {};
    const signatures = help.signatures.map(({ label, documentation, parameters }) => ({
      label,
      documentation: inFormat(documentation, documentationFormat),
      parameters: parameterInformation?.labelOffsetSupport
        ? parameters
        : parameters?.map(({ label: span }) => ({
            label: Array.isArray(span) ? label.slice(...span) : span,
          })),
    }));
    return { ...help, signatures };
  }

  outline(symbols: DocumentSymbol[], uri: string): DocumentSymbol[] | SymbolInformation[] {
    if (this.capabilities.textDocument?.documentSymbol?.hierarchicalDocumentSymbolSupport) return symbols;
    const flat = (
      { name, kind, range, children = [] }: DocumentSymbol,
      containerName?: string,
    ): SymbolInformation[] => [
      { name, kind, location: { uri, range }, containerName },
      ...children.flatMap((child) => flat(child, name)),
    ];
    return symbols.flatMap((symbol) => flat(symbol));
  }
}

/** Our Markdown reads well enough as it is. */
function inFormat<Content>(content: Content, formats: readonly MarkupKind[] = []): Content | MarkupContent {
  return MarkupContent.is(content) && !formats.includes(content.kind)
    ? { kind: MarkupKind.PlainText, value: content.value }
    : content;
}
