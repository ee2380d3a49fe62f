import * as ast from '../language/generated/ast.js';
import { isOutput, serviceOf, soleTerm, type Main } from '../language/nodes.js';
import { parameterText, sourceText, typedNameText } from '../language/source-text.js';
import type { SymbolTable } from '../language/symbols.js';
import type { ComponentKind } from '../model/topology.js';

/** What becomes a component. The program, or a test, stands for the STARTspout of its main process. */
export type OperationNode =
  Exclude<ast.Statement, ast.If | ast.Eventually | ast.Block> | ast.Branch | ast.Trigger | Main;

export interface Classification {
  readonly kind: ComponentKind;
  /** The rule that chose the kind, as a sentence in Markdown without any of the user's text. */
  readonly rule: string;
}

const BY_TYPE = {
  Program: ['STARTspout', 'A main process that does not open with `out` starts from a STARTspout.'],
  Test: ['STARTspout', 'A test that does not open with `out` starts from a STARTspout.'],
  InputTrigger: ['INPUTspout', '`on input` starts one process for each input record.'],
  TickTrigger: ['TICKspout', '`on every` starts one process each period, until the end phase begins.'],
  EndTrigger: ['ENDspout', '`on end` starts one process when the input is used up and nothing can move.'],
  ErrorTrigger: [
    'ERRORspout',
    '`on error` starts one process for each record that cannot be read or is late.',
  ],
  Newloc: ['NEWLOCbolt', 'Inside braces, `newloc` makes a fresh location each time it runs.'],
  Update: ['PEbolt', '`update` is a keyed processing element: one atomic step, fields-grouped on its key.'],
  Eval: ['EVALbolt', '`eval` starts a proc at a location and carries on at once.'],
  Call: ['CALLbolt', 'A call runs a proc in this process and comes back.'],
  Print: ['PRINTbolt', '`print` writes one line. Its grouping is global, so one task writes them all.'],
  Assert: ['ASSERTbolt', '`assert` fails the run unless its condition is true.'],
  Branch: ['IFbolt', '`if` sends the process down one of two streams.'],
  While: ['WHILEbolt', '`while` sends the process into its body, which leads back here, or past it.'],
  For: ['FORbolt', '`for` sends the process into its body once for each element, in order.'],
  Choose: ['CHOOSEbolt', '`choose` waits until one of its blocks is ready, and runs only that one.'],
  ChooseElement: ['CHOOSEbolt', '`choose … in` binds its variable to any element of the list.'],
  Par: ['PARbolt', '`par` starts processes with a copy of the hashmap and carries on at once.'],
  Return: ['RETURNbolt', '`return` takes the process back to its caller.'],
  Nil: ['NILbolt', "`nil` ends a process. If that is the test's own, the test fails."],
} as const satisfies Record<string, readonly [ComponentKind, string]>;

export function classify(node: OperationNode, opensMain: boolean, symbols: SymbolTable): Classification {
  const [kind, rule] = kindAndRule(node, opensMain, symbols);
  return { kind, rule };
}

function kindAndRule(
  node: OperationNode,
  opensMain: boolean,
  symbols: SymbolTable,
): readonly [ComponentKind, string] {
  switch (node.$type) {
    case 'Out': {
      if (opensMain)
        return ['OUTspout', 'An `out` that opens the main process is its spout, whatever the location.'];
      const location = symbols.locationAt(node.place);
      if (location && isOutput(location.node))
        return [
          'SINKbolt',
          'A later `out` to a location declared as an output is a SINKbolt, which writes a row.',
        ];
      return location && serviceOf(location.node)
        ? ['SERVICEbolt', 'A later `out` to a location declared as a service is a SERVICEbolt.']
        : ['OUTbolt', 'A later `out` to a location that is not declared as a service is an OUTbolt.'];
    }
    case 'Take':
      return node.verb === 'in'
        ? ['INbolt', '`in` waits for a matching tuple and removes it.']
        : ['READbolt', '`read` waits for a matching tuple and leaves it there.'];
    case 'Assignment':
      if (ast.isReadAll(node.value))
        return ['READALLbolt', '`readall` gives all matching tuples at one instant.'];
      return symbols.procOf(soleTerm(node.value))
        ? BY_TYPE.Call
        : ['SETbolt', 'An assignment updates the hashmap.'];
    case 'Call':
      return symbols.isSleep(node)
        ? ['SLEEPbolt', '`sleep` waits for that many milliseconds.']
        : BY_TYPE.Call;
    case 'Eval':
      return symbols.procOf(soleTerm(node.value))
        ? BY_TYPE.Eval
        : ['EVALbolt', '`eval` starts the proc that a value names at a location, and carries on at once.'];
    case 'Par':
      return node.verb === 'par'
        ? BY_TYPE.Par
        : [
            'EVALbolt',
            '`eval` starts its block at a location, with a copy of the hashmap, and carries on at once.',
          ];
    default:
      return BY_TYPE[node.$type];
  }
}

export function labelOf(node: OperationNode, kind: ComponentKind, symbols: SymbolTable): string {
  return `${kind}(${labelParts(node, symbols).join(', ')})`;
}

function labelParts(node: OperationNode | ast.ReadAll, symbols: SymbolTable): string[] {
  const present = (...parts: Parameters<typeof sourceText>[0][]): string[] =>
    parts.filter(Boolean).map(sourceText);
  switch (node.$type) {
    case 'Out':
    case 'Take':
    case 'Update':
    case 'ReadAll':
      return [
        ...node.fields.map((field) => (ast.isFormal(field) ? typedNameText(field) : sourceText(field))),
        sourceText(node.place),
      ];
    case 'Assignment':
      return ast.isReadAll(node.value)
        ? labelParts(node.value, symbols)
        : [sourceText(node.name), sourceText(node.value)];
    case 'InputTrigger':
      return node.parameters.map(parameterText);
    case 'TickTrigger':
      return present(node.period);
    case 'Newloc':
    case 'ErrorTrigger':
      return present(node.name);
    case 'Eval':
      return [sourceText(node.value), sourceText(node.place)];
    case 'Call':
      return symbols.isSleep(node) ? node.args.map(sourceText) : [sourceText(node)];
    case 'Choose':
      return node.blocks.map((block) => sourceText(symbols.openingOf(block)));
    case 'Print':
      return node.args.map(sourceText);
    case 'Assert':
    case 'Branch':
    case 'While':
      return [sourceText(node.condition)];
    case 'For':
    case 'ChooseElement':
      return present(node.name, node.items);
    case 'Par':
      return present(node.name, node.items, node.place);
    case 'Return':
      return present(node.value);
    case 'Program':
    case 'Test':
    case 'Nil':
    case 'EndTrigger':
      return [];
  }
}
