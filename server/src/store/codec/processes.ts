import type { Frame, Hashmap, Process } from '../../model/process.js';
import { HOME, Location, type Tuple, type Value } from '../../model/values.js';
import type { Naming } from '../naming.js';
import { NO_TEMPLATES, type Waiting } from '../store.js';
import type { Blobs } from './blobs.js';
import { Decoder } from './decoder.js';
import { Encoder } from './encoder.js';

/** Statements and variables go by name. Variables are a name, its value, and so on. */
export type EncodedProcess = [
  id: number,
  origin: string,
  self: string,
  background: boolean,
  at: string,
  variables: unknown[],
  callers: [call: string, getsNull: boolean, variables: unknown[]][],
  record: number | null,
];

export type EncodedWaiting = [
  process: EncodedProcess,
  templates: [location: string, shape: string, wanted: unknown, removes: boolean, block: number | null][],
  idle: boolean,
  deadline: number | null,
  timeoutBlock: number | null,
  heldBy: string | null,
];

export class ProcessEncoder extends Encoder {
  /** By component, in JSON. */
  private readonly statements: string[] = [];

  constructor(
    private readonly naming: Naming,
    blobs?: Blobs,
  ) {
    super(blobs);
  }

  process({ identity: { id, origin, self, background, record }, at, variables, stack }: Process): string {
    let callers = '';
    for (let frame = stack; frame; frame = frame.caller)
      callers += `${callers && ','}[${this.statement(frame.call)},${frame.getsNull},${this.variables(frame.call, frame.variables)}]`;
    return `[${id},${this.statement(origin)},${this.value(self.name)},${background},${this.statement(at)},${this.variables(at, variables)},[${callers}],${record ?? null}]`;
  }

  waiting({ process, templates, idle, deadline, timeoutBlock, heldBy }: Waiting): string {
    const parts = templates.map(
      ({ pattern: { location, shape, wanted }, removes, block }) =>
        `[${JSON.stringify(location.name)},"${shape}",${this.value(wanted)},${removes},${block ?? null}]`,
    );
    const holder = heldBy === undefined ? null : this.statement(heldBy);
    // Joined, it is one string. Thousands of chains of pieces would keep the collector busy until the commit.
    return [
      `[${this.process(process)}`,
      `[${parts.join()}]`,
      idle,
      deadline < Infinity ? deadline : 'null',
      timeoutBlock ?? 'null',
      `${holder}]`,
    ].join();
  }

  /** Of a process at that component. */
  variables(at: number, variables: Hashmap): string {
    let text = '';
    for (const item of this.naming.variablesByName(at, variables))
      text += `${text && ','}${this.value(item)}`;
    return `[${text}]`;
  }

  private statement(index: number): string {
    return (this.statements[index] ??= JSON.stringify(this.naming.statementName(index)));
  }
}

export class ProcessDecoder extends Decoder {
  constructor(
    private readonly naming: Naming,
    blobs?: ReadonlyMap<string, string>,
    decoded?: Map<string, Value | Hashmap | undefined>,
  ) {
    super(blobs, decoded);
  }

  process(text: string): Process {
    return this.processFrom(JSON.parse(text) as EncodedProcess);
  }

  waiting(text: string): Waiting {
    const [process, templates, idle, deadline, timeoutBlock, heldBy] = JSON.parse(text) as EncodedWaiting;
    return {
      process: this.processFrom(process),
      templates:
        templates.length === 0
          ? NO_TEMPLATES
          : templates.map(([location, shape, wanted, removes, block]) => ({
              pattern: { wanted: this.from(wanted) as Tuple, location: new Location(location), shape },
              removes,
              block: block ?? undefined,
            })),
      idle,
      deadline: deadline ?? Infinity,
      timeoutBlock: timeoutBlock ?? undefined,
      heldBy: heldBy === null ? undefined : this.naming.statementNamed(heldBy),
    };
  }

  variables(at: number, text: string): Hashmap {
    return this.naming.hashmapOf(at, this.slots(text));
  }

  private processFrom([
    id,
    origin,
    self,
    background,
    statement,
    variables,
    callers,
    record,
  ]: EncodedProcess): Process {
    const { naming } = this;
    const stack = callers.reduceRight<Frame | undefined>((caller, [name, getsNull, saved]) => {
      const call = naming.statementNamed(name);
      return {
        call,
        variables: naming.hashmapOf(call, this.from(saved) as Hashmap),
        getsNull,
        depth: (caller?.depth ?? 0) + 1,
        caller,
      };
    }, undefined);
    const at = naming.statementNamed(statement);
    return {
      identity: {
        id,
        origin: naming.statementNamed(origin),
        self: self === HOME.name ? HOME : new Location(self),
        background,
        record: record ?? undefined,
      },
      at,
      variables: naming.hashmapOf(at, this.from(variables) as Hashmap),
      stack,
    };
  }
}
