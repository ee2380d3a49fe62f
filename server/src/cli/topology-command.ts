import stringWidth from 'string-width';
import { EXIT } from '../model/exit-status.js';
import { traitsOf, type Exit } from '../model/operation-table.js';
import { lineText, sourceLine } from '../model/protocol.js';
import { jsonWithPaths } from '../model/source-paths.js';
import { componentsOf, type Component, type Topology } from '../model/topology.js';
import { keyText } from '../model/value-text.js';
import { standaloneSvg } from '../picture/draw.js';
import { graphOf } from '../picture/graph.js';
import { refusalToDraw } from '../picture/limit.js';
import { translateFile } from './load.js';
import { tell, type Results } from './terminal.js';

export interface TopologyOptions {
  readonly format: 'text' | 'json' | 'svg';
  readonly parallelism?: number;
}

/** A longer label pushes its own arrow out, not everyone's. */
const LABEL_COLUMN = 48;

export async function topologyCommand(
  path: string,
  { format, parallelism }: TopologyOptions,
  results: Results,
): Promise<number> {
  const { topology } = await translateFile(path, parallelism);
  if (!topology) return EXIT.failed;
  if (format === 'svg') return writePicture(topology, results);
  await results.writeLines(format === 'json' ? [asJson(topology, path)] : asText(topology));
  return EXIT.done;
}

async function writePicture(topology: Topology, results: Results): Promise<number> {
  const refusal = refusalToDraw(componentsOf(topology).length, topology.locations.length);
  if (refusal) {
    tell(`klaim: ${refusal} Use --format text or json.`);
    return EXIT.limit;
  }
  await results.writeLines([standaloneSvg(graphOf(topology))]);
  return EXIT.done;
}

function asJson(topology: Topology, path: string): string {
  const components = componentsOf(topology).map(({ index, kind, label, span }) => ({
    index,
    kind,
    label,
    ...sourceLine(span),
  }));
  return jsonWithPaths({ components, ...topology }, path);
}

function* asText(topology: Topology): Iterable<string> {
  const components = componentsOf(topology);
  const digits = String(components.length - 1).length;
  const lineWidth = components.reduce((most, { span }) => Math.max(most, lineText(span).length), 1);
  const width = components.reduce(
    (most, { label }) => Math.max(most, Math.min(stringWidth(label), LABEL_COLUMN)),
    0,
  );
  for (const component of components) {
    const { index, label, span, scope } = component;
    if (components[index - 1]?.scope !== scope) {
      const { kind, name } = topology.scopes[scope] ?? {};
      yield `${kind === 'proc' ? 'proc ' : ''}${name}`;
    }
    const padding = ' '.repeat(Math.max(0, width - stringWidth(label)));
    yield `  ${String(index).padStart(digits)}  ${label}${padding}  ${lineText(span).padEnd(lineWidth)}  → ${targetsOf(component)}`;
  }
  for (const { name, columns } of topology.locations)
    if (columns) yield `output ${name}(${columns.map((column) => keyText(column)).join(', ')})`;
}

function targetsOf({ operation, index }: Component): string {
  const { exits } = traitsOf(operation);
  const [first, last] = [exits[0], exits.at(-1)] as [Exit, Exit];
  const nameOf = ({ to }: Exit): string => (to === 'stop' ? 'end' : String(to));
  const oneOf = (some: readonly Exit[]): string => some.map(nameOf).join(' or ');
  if (first === last || operation.kind === 'choose') return oneOf(exits);
  if (first.kind === 'start') return `${oneOf(exits.slice(0, -1))} and ${nameOf(last)}`;
  // After `not`, the block is what a miss leads to.
  const skipsBlock = first.word === 'found' && last.to === index + 1 && first.to !== last.to;
  return `${nameOf(first)}${skipsBlock ? ' if found' : ''}, ${last.word === 'else' ? 'else' : 'then'} ${nameOf(last)}`;
}
