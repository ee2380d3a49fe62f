import { AstUtils } from 'langium';
import {
  CompletionItemKind,
  InsertTextFormat,
  type CompletionItem,
  type Position,
} from 'vscode-languageserver-types';
import { INPUT_TYPES } from '../../language/checks/well-formed.js';
import * as ast from '../../language/generated/ast.js';
import { inputNamesOf } from '../../language/inputs.js';
import { isOutput } from '../../language/nodes.js';
import { SLEEP, type KlaimSymbol } from '../../language/symbols.js';
import { openBracket } from '../../language/syntax/tokens.js';
import { FUNCTIONS } from '../../model/functions.js';
import { TYPE_NAMES } from '../../model/values.js';
import { declarationText, functionText } from '../describe-symbol.js';
import type { Source } from '../source.js';
import { completionContext, type CompletionContext } from './context.js';
import { errorKeysAt } from './error-keys.js';
import { PATH_TRIGGERS } from './paths.js';
import { namesInReach, type NamesInReach } from './scope.js';
import * as snippets from './snippets.js';

/** `trigger` is the character, if any, that the editor asks after by itself. */
export function completionsAt(source: Source, position: Position, trigger?: string): CompletionItem[] {
  const offset = source.document.offsetAt(position);
  const keys = errorKeysAt(source, offset);
  if (keys) return keys;
  const context = completionContext(source, offset);
  if (trigger && PATH_TRIGGERS.includes(trigger)) return [];
  // After the colon of a record or a choice, a list that nobody asked for would take the next Enter.
  if (context.expects === 'nothing' || (trigger === ':' && context.expects === 'value')) return [];
  const isBeforeBracket = source.document.getText()[context.word[1]] === '(';
  const range = source.range(...context.word);
  return new Offers(source, context).all().map(({ label, insertText = label, ...item }, rank) => ({
    ...item,
    label,
    sortText: String(rank).padStart(6, '0'),
    textEdit: {
      range,
      newText: isBeforeBracket ? snippets.openingWords(insertText) : insertText,
    },
  }));
}

/** The items for one place, the likeliest first. */
class Offers {
  private readonly names: NamesInReach;

  constructor(
    private readonly source: Source,
    private readonly context: CompletionContext,
  ) {
    this.names = namesInReach(source, context);
  }

  all(): CompletionItem[] {
    switch (this.context.expects) {
      case 'nothing':
        return [];
      case 'location':
        return [...this.places(), ...keywords('self'), ...this.variables()];
      case 'location-kind':
        return [...keywords('sql', 'service'), snippetItem(snippets.OUTPUT)];
      case 'type':
        return types(TYPE_NAMES);
      case 'input-type':
        return types(INPUT_TYPES);
      case 'as':
        return keywords('as');
      case 'trigger':
        return snippets.TRIGGERS.map(snippetItem);
      case 'clause':
        return this.clauses().map(snippetItem);
      case 'input':
        return inputNamesOf(this.source.analysis.elements)
          .filter((name) => name !== this.context.header?.name)
          .map((label) => ({ label, kind: CompletionItemKind.Event }));
      case 'proc':
        return this.procs();
      case 'evaluated':
        return [...this.procs(), ...this.variables(), ...this.globals('param')];
      case 'proc-word':
        return keywords('proc');
      case 'update-word':
        return keywords('from', 'to');
      case 'value':
        return this.values();
      case 'field':
        return [...[snippets.FORMAL, snippets.WILDCARD_FIELD].map(snippetItem), ...this.values()];
      case 'condition':
        return [...this.values(), ...this.allowed(snippets.PROBES)];
      case 'assigned-value':
        return [
          ...this.values(),
          ...this.callableProcs(),
          ...(this.previousText === '=' ? [snippetItem(snippets.READALL)] : []),
        ];
      case 'statement':
        return this.statements();
    }
  }

  private get previousText(): string | undefined {
    return this.source.tokens[this.context.previous]?.image;
  }

  /** An output is a place only for an `out`. */
  private places(): CompletionItem[] {
    const { tokens } = this.source;
    const verb = tokens[openBracket(tokens, this.context.previous - 2) - 1]?.image;
    const fits = (symbol: KlaimSymbol): boolean =>
      verb === 'out' || !(symbol.kind === 'location' && isOutput(symbol.node));
    return this.globals('location', fits);
  }

  /** Those that the header does not have yet. */
  private clauses(): snippets.Snippet[] {
    const { kind, clauses = [], clause } = this.context.header ?? {};
    const written = new Set(clauses.map((at) => this.source.tokens[at]?.image));
    const possible = kind === 'input' ? snippets.CLAUSES : kind === 'every' ? [snippets.TICK_TIME] : [];
    return possible.filter(([word]) => !written.has(word) && (word !== 'late' || clause === 'by'));
  }

  private statements(): CompletionItem[] {
    // After `on end` or `on upgrade`, only the block can follow.
    if (this.source.tokens[this.context.previous - 1]?.image === 'on') return [];
    const before = this.source.ownerOf(this.source.tokens[this.context.previous]);
    const probe = AstUtils.getContainerOfType(before, ast.isProbe);
    if (probe?.place) return probe.within ? [] : this.allowed([snippets.WITHIN]);
    const forms = [
      ...(this.previousText === '}' && ast.isBranch(before?.$container) ? [snippets.ELSE] : []),
      ...(this.previousText === '}' && ast.isChoose(before?.$container) ? [snippets.OR] : []),
      ...snippets.STATEMENTS,
      ...(ast.isProc(this.names.body) ? [snippets.RETURN] : []),
      ...(this.context.bracket < 0 ? snippets.DECLARATIONS : []),
    ];
    return [...this.allowed(forms), ...this.callableProcs(), ...this.variables()];
  }

  private allowed(forms: readonly snippets.Snippet[]): CompletionItem[] {
    const isAllowed = ([label]: snippets.Snippet): boolean =>
      ast.isInvariant(this.names.body)
        ? snippets.IN_INVARIANTS.has(label)
        : ast.isUpgrade(this.names.body)
          ? !snippets.NOT_IN_UPGRADES.test(label)
          : label !== SLEEP || !this.procNames.has(SLEEP);
    return forms.filter(isAllowed).map(snippetItem);
  }

  private get procNames(): ReadonlyMap<string, unknown> {
    return this.source.analysis.symbols.procs;
  }

  private callableProcs(): CompletionItem[] {
    return ast.isInvariant(this.names.body) ? [] : this.procs();
  }

  private values(): CompletionItem[] {
    const functions = [...FUNCTIONS]
      .filter(([name]) => !this.procNames.has(name))
      .map(([name, signature]) => ({
        ...callItem(name, functionText(name, signature)),
        documentation: { kind: 'markdown' as const, value: signature.summary },
      }));
    return [
      ...this.variables(),
      ...this.globals('param'),
      ...this.globals('location'),
      ...functions,
      ...keywords('true', 'false', 'null', 'self', 'not'),
      ...(this.procNames.size > 0 ? [snippetItem(snippets.PROC_VALUE)] : []),
    ];
  }

  private variables(): CompletionItem[] {
    return this.names.variables.map((label) => ({ label, kind: CompletionItemKind.Variable }));
  }

  private globals(
    kind: KlaimSymbol['kind'],
    fits: (symbol: KlaimSymbol) => boolean = () => true,
  ): CompletionItem[] {
    return this.names.globals
      .filter((symbol) => symbol.kind === kind && fits(symbol))
      .map((symbol) => ({
        label: symbol.name,
        kind: kind === 'param' ? CompletionItemKind.Constant : CompletionItemKind.Module,
        detail: declarationText(symbol),
      }));
  }

  private procs(): CompletionItem[] {
    return [...this.source.analysis.symbols.procs.values()].map((proc) =>
      callItem(proc.name, declarationText(proc)),
    );
  }
}

function types(labels: readonly string[]): CompletionItem[] {
  return labels.map((label) => ({ label, kind: CompletionItemKind.TypeParameter }));
}

function keywords(...labels: string[]): CompletionItem[] {
  return labels.map((label) => ({ label, kind: CompletionItemKind.Keyword }));
}

function callItem(label: string, detail: string): CompletionItem {
  return { ...snippetItem([label, `${label}($1)`, detail]), kind: CompletionItemKind.Function };
}

function snippetItem([label, insertText, detail]: snippets.Snippet): CompletionItem {
  return {
    label,
    insertText,
    detail,
    kind: CompletionItemKind.Keyword,
    // To VS Code a snippet always changes the text, so Enter after a whole `nil` would accept it.
    insertTextFormat: insertText.includes('$') ? InsertTextFormat.Snippet : InsertTextFormat.PlainText,
  };
}
