import { isAbsolute, posix } from 'node:path';
import { CstUtils, type AstNode } from 'langium';
import type { Range } from 'vscode-languageserver-types';
import type { Analysis } from '../language/analysis.js';
import { paramsInOrder } from '../language/checks/param-order.js';
import * as ast from '../language/generated/ast.js';
import {
  columnsOf,
  isMain,
  isOutput,
  isTopLevelNewloc,
  lineOf,
  rangeOf,
  serviceOf,
  testName,
  type Body,
} from '../language/nodes.js';
import { SourceFile } from '../language/source-file.js';
import { clauseText, headerText, statementText } from '../language/source-text.js';
import { spoutInputsOf } from '../language/symbols.js';
import { stringValue } from '../language/syntax/literals.js';
import { traitsOf } from '../model/operation-table.js';
import type { Operation } from '../model/operations.js';
import type { SourceLine, SourceSpan } from '../model/protocol.js';
import type { Aside, Component, LocationDeclaration, Scope, Topology } from '../model/topology.js';
import { headerRange, Layout, type PlacedComponent } from './layout.js';
import { present, variableName } from './lower-expressions.js';
import { OperationLowering, routesOf } from './lower-operations.js';
import { wire } from './wiring.js';

export interface CompileOptions {
  readonly parallelism?: number;
  /** It takes the place of the main process and the triggers. */
  readonly test?: ast.Test;
  /** The file that all others are named from, if that is not the program's own. */
  readonly given?: SourceFile;
}

/** Translates a program that has no errors. */
export function compile(
  analysis: Analysis,
  { parallelism = 1, test, given = analysis.files.root }: CompileOptions = {},
): Topology {
  if (analysis.hasErrors) throw new Error('A program with errors is not translated.');
  const { elements, symbols } = analysis;
  const layout = Layout.of(analysis, test);
  const { bodies } = layout;
  const names = new Map(analysis.files.all.map((file) => [file, file.namedFrom(given)]));
  const fileOf = (node: AstNode): Pick<SourceLine, 'file'> => present(names.get(SourceFile.of(node)));
  const spanAt = (node: AstNode, range: Range): SourceSpan => ({ ...fileOf(node), ...spanOf(range) });
  const scopeIndexes = new Map(bodies.map((body, index) => [body, index]));
  const lowering = new OperationLowering(analysis, layout, scopeIndexes);

  const variables = new Map(bodies.map((body) => [body, new Set<string>()]));
  for (const symbol of symbols.all)
    if (symbol.kind === 'variable') variables.get(symbol.body)?.add(symbol.name);

  const componentOf = (placed: PlacedComponent): Component => {
    const { index, kind, label, node, body, range, loop, claim } = placed;
    const operation = lowering.operation(placed);
    return {
      role: 'operation',
      index,
      kind,
      label,
      text: isMain(node) ? 'start' : ast.isTrigger(node) ? headerText(node) : statementText(node),
      span: spanAt(node, range),
      scope: present(scopeIndexes.get(body)),
      operation,
      loop,
      claim,
      passes: passesOf(placed, operation),
    };
  };

  const ofAsides = new Map<Body, Component[]>(bodies.filter(ast.isAside).map((body) => [body, []]));
  for (const placed of layout.allComponents) ofAsides.get(placed.body)?.push(componentOf(placed));
  const asideOf = (body: ast.Aside): Aside => ({
    span: spanAt(body, headerRange(body)),
    scope: present(scopeIndexes.get(body)),
    entry: layout.entryOf(body).to,
    components: present(ofAsides.get(body)),
  });
  const upgrade = bodies.find(ast.isUpgrade);

  return {
    params: paramsInOrder(analysis).map((param) => ({
      name: present(param.name).text,
      ...fileOf(param),
      line: lineOf(param),
      default: lowering.values.optional(param.value),
    })),
    spoutInputs: spoutInputsOf(layout.main, symbols).map(({ name }) => name),
    locations: elements.filter(isTopLevelNewloc).map((newloc) => locationOf(newloc, fileOf(newloc))),
    scopes: bodies.map((body) => scopeOf(body, [...present(variables.get(body))])),
    invariants: bodies.filter(ast.isInvariant).map(asideOf),
    upgrade: upgrade && { ...asideOf(upgrade), text: tokensText(upgrade) },
    bareStatements: [...layout.bareStatements.keys()].map((node) => ({
      span: spanAt(node, headerRange(node)),
      text: ast.isTest(node) ? headerText(node) : statementText(node),
    })),
    test: test && { name: testName(test), span: spanAt(test, rangeOf(test)) },
    ...wire(layout.components.map(componentOf), parallelism),
  };
}

/** Neither layout nor comments count. */
function tokensText({ $cstNode }: AstNode): string {
  const leaves = CstUtils.flattenCst(present($cstNode)).filter(
    ({ hidden, text }) => !hidden && text !== ';' && text !== '.',
  );
  return leaves.map(({ text }) => text).join(' ');
}

function passesOf(placed: PlacedComponent, operation: Operation): Component['passes'] {
  const passes = routesOf(placed).map((route) => route.passes);
  return passes.some(({ length }) => length > 0)
    ? passes.slice(0, traitsOf(operation).exits.length)
    : undefined;
}

export function spanOf({ start, end }: Range): SourceSpan {
  return {
    line: start.line + 1,
    column: start.character + 1,
    endLine: end.line + 1,
    endColumn: end.character + 1,
  };
}

function locationOf(newloc: ast.Newloc, { file }: Pick<SourceLine, 'file'>): LocationDeclaration {
  const written = newloc.module && stringValue(newloc.module.text);
  // The same on every system, since it counts for a stored run.
  const module = file && written && !isAbsolute(written) ? posix.join(posix.dirname(file), written) : written;
  return {
    name: present(newloc.name).text,
    file,
    line: lineOf(newloc),
    kind: serviceOf(newloc) ? 'service' : isOutput(newloc) ? 'output' : 'sql',
    module,
    columns: isOutput(newloc) ? columnsOf(newloc) : undefined,
  };
}

function scopeOf(body: Body, variables: string[]): Scope {
  if (isMain(body))
    return { kind: 'main', name: ast.isTest(body) ? 'test' : 'main', parameters: [], variables };
  if (!ast.isProc(body))
    return {
      kind: ast.isInvariant(body) ? 'invariant' : ast.isUpgrade(body) ? 'upgrade' : 'trigger',
      name: headerText(body),
      clauses: ast.isInputTrigger(body) ? body.clauses.map(clauseText) : undefined,
      parameters: [],
      variables,
    };
  const parameters = body.parameters.map(({ name }) => variableName(name) ?? null);
  return { kind: 'proc', name: present(body.name).text, parameters, variables };
}
