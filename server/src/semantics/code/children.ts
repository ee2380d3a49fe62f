import type { Hashmap, Identity, Process } from '../../model/process.js';
import type { List, Value } from '../../model/values.js';
import type { Writer } from '../hashmap.js';

/** What the processes of one `par x in …` have in common, wherever it is reached from. */
export interface ParSite {
  readonly origin: number;
  /** The component that they start at. */
  readonly at: number;
  /** Binds the variable, if there is one. */
  readonly bind: Writer;
  /** The variable's slot, where generated code is sure to copy a hashmap before anything keeps it. */
  readonly slot: number | undefined;
}

/** The processes that one step of such a `par` starts. Each is made only when it is needed. */
export class Children {
  /** The element of the first that has not been taken. */
  position: number;
  private readonly idOfZero: number;

  constructor(
    readonly site: ParSite,
    private readonly parent: Identity,
    /** Their own. */
    private readonly variables: Hashmap,
    private readonly items: List,
    from: number,
    private readonly to: number,
    firstId: number,
  ) {
    this.position = from;
    this.idOfZero = firstId - from;
  }

  get left(): number {
    return this.to - this.position;
  }

  take(): Process {
    const { site } = this;
    const variables = site.bind(this.variables, this.items.at(this.position++));
    return { identity: this.lastIdentity, at: site.at, variables, stack: undefined };
  }

  /** Only with a `slot`. The hashmap is good until the next call. */
  takeHashmap(): Hashmap {
    (this.variables as Value[])[this.site.slot as number] = this.items.at(this.position++);
    return this.variables;
  }

  /** Of the one that was taken last. */
  get lastIdentity(): Identity {
    const { self, background } = this.parent;
    return {
      id: this.idOfZero + this.position - 1,
      origin: this.site.origin,
      self,
      background,
      record: undefined,
    };
  }
}
