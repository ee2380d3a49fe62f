import type { AstNode } from 'langium';
import * as ast from '../generated/ast.js';
import { allNodes, clauseOf, enclosingPar } from '../nodes.js';
import { problemAt, type Problem } from '../problem.js';
import type { ResolvedProgram } from '../resolved-program.js';
import { isEvaluated, type SymbolTable } from '../symbols.js';

const HARM =
  "the later records of its 'per' key are held while the clock goes on, so they start after their time. Wait inside 'par { … }', which lets the next one start.";

export function* keyedRecordsShouldNotWait({ elements, symbols }: ResolvedProgram): Iterable<Problem> {
  for (const trigger of elements.filter(ast.isInputTrigger)) {
    if (!clauseOf(trigger, 'per') || !clauseOf(trigger, 'by')) continue;
    for (const node of ownNodes(trigger)) {
      const proc = procRunBy(node, symbols);
      const wait = timedWait(node, symbols);
      if (wait) yield problemAt(wait, 'per-waits', `While this record waits, ${HARM}`);
      else if (proc && waitsOnClock(proc, symbols))
        yield problemAt(
          node,
          'per-waits',
          `'${proc.name?.text}' can wait for the clock. While it does, ${HARM}`,
        );
    }
  }
}

/** What the body's own process runs. */
function ownNodes(body: ast.InputTrigger | ast.Proc): AstNode[] {
  return allNodes(body).filter((node) => !enclosingPar(node));
}

function timedWait(node: AstNode, symbols: SymbolTable): AstNode | undefined {
  return symbols.isSleep(node) ? node : ast.isProbe(node) ? node.within : undefined;
}

function procRunBy(node: AstNode, symbols: SymbolTable): ast.Proc | undefined {
  return ast.isCall(node) && node.callee && !isEvaluated(node.callee)
    ? symbols.procOf(node)?.node
    : undefined;
}

function waitsOnClock(first: ast.Proc, symbols: SymbolTable): boolean {
  const procs = new Set([first]);
  for (const proc of procs) {
    for (const node of ownNodes(proc)) {
      if (timedWait(node, symbols)) return true;
      procs.add(procRunBy(node, symbols) ?? first);
    }
  }
  return false;
}
