import { fileURLToPath, pathToFileURL } from 'node:url';
import { isAbsolute } from 'node:path';
import type { DebugProtocol } from '@vscode/debugprotocol';

/** By the name of a field, at any depth of a message. */
type Conversions = Map<string, (value: never) => unknown>;

/** Translates for a client whose `initialize` asked for other than lines and columns from 1, paths, and types. */
export class Dialect {
  private readonly inward: Conversions = new Map();
  private readonly outward: Conversions = new Map();

  constructor(client: Partial<DebugProtocol.InitializeRequestArguments> = {}) {
    if (client.linesStartAt1 === false) this.countFromZero('line', 'endLine');
    if (client.columnsStartAt1 === false) this.countFromZero('column', 'endColumn');
    if (client.pathFormat === 'uri') {
      this.inward.set('path', (uri: string) => (uri.startsWith('file:') ? fileURLToPath(uri) : uri));
      this.outward.set('path', (path: string) => (isAbsolute(path) ? pathToFileURL(path).href : path));
    }
    if (!client.supportsVariableType) this.outward.set('type', () => undefined);
  }

  fromClient(message: unknown): unknown {
    return converted(message, this.inward);
  }

  toClient(message: unknown): unknown {
    return converted(message, this.outward);
  }

  private countFromZero(...fields: string[]): void {
    for (const field of fields) {
      this.inward.set(field, (position: number) => position + 1);
      this.outward.set(field, (position: number) => position - 1);
    }
  }
}

function converted(message: unknown, conversions: Conversions): unknown {
  if (message === undefined || conversions.size === 0) return message;
  return JSON.parse(JSON.stringify(message), (field, value: unknown) => {
    const convert = conversions.get(field);
    return convert && value !== null ? convert(value as never) : value;
  });
}
