import { variablesIn } from '../model/expressions.js';
import { exitsInScope, traitsOf } from '../model/operation-table.js';
import { framesOf, type Frame, type Hashmap, type Process } from '../model/process.js';
import type { Component } from '../model/topology.js';
import { hiddenSlot } from './hashmap.js';
import { forsAround } from './idleness.js';
import type { Program } from './program.js';

/** A bit for each slot of a hashmap. */
type Slots = bigint;

interface Flow {
  readonly reads: Slots;
  readonly exits: readonly { readonly to: number; readonly binds: Slots }[];
}

/** Which variables a process may still read before it binds them again. */
export class LiveVariables {
  private readonly flows: readonly Flow[];
  /** By component, before its step. */
  private readonly live: Slots[];
  private readonly keepers = new Map<number, (variables: Hashmap) => Hashmap>();
  private readonly keepersInCalls = new Map<number, (variables: Hashmap) => Hashmap>();

  constructor(private readonly program: Program) {
    this.flows = program.allComponents.map((component) => this.flowOf(component));
    this.live = this.flows.map(({ reads }) => reads);
    for (let hasGrown = true; hasGrown;) {
      hasGrown = false;
      for (let index = this.live.length - 1; index >= 0; index--) {
        const live = (this.live[index] as Slots) | this.liveAfter(index);
        hasGrown ||= live !== this.live[index];
        this.live[index] = live;
      }
    }
  }

  isLiveAt(index: number, variable: string): boolean {
    return ((this.live[index] as Slots) & this.slotsOf(index, [variable])) !== 0n;
  }

  /** For a caller, whose call is under way. */
  isLiveAfter(index: number, variable: string): boolean {
    return (this.liveAfter(index) & this.slotsOf(index, [variable])) !== 0n;
  }

  /** The process without the values that it will never read, in its callers too. */
  withoutDead({ identity, at, variables, stack }: Process): Process {
    return {
      identity,
      at,
      variables: this.keeper(at, false)(variables),
      stack: framesOf(stack).reduceRight<Frame | undefined>(
        (caller, frame) => ({ ...frame, variables: this.keeper(frame.call, true)(frame.variables), caller }),
        undefined,
      ),
    };
  }

  private keeper(index: number, isInCall: boolean): (variables: Hashmap) => Hashmap {
    const keepers = isInCall ? this.keepersInCalls : this.keepers;
    let keeper = keepers.get(index);
    if (!keeper) {
      const bits = [
        ...(isInCall ? this.liveAfter(index) : (this.live[index] as Slots)).toString(2),
      ].reverse();
      keeper = this.program.layoutAt(index).keeper(bits.flatMap((bit, slot) => (bit === '1' ? slot : [])));
      keepers.set(index, keeper);
    }
    return keeper;
  }

  private liveAfter(index: number): Slots {
    const { exits } = this.flows[index] as Flow;
    return exits.reduce((live, { to, binds }) => live | ((this.live[to] as Slots) & ~binds), 0n);
  }

  private flowOf({ index, operation }: Component): Flow {
    const { reads, readsAfterBinding = [], exits, iterates } = traitsOf(operation);
    const batches = 'idle' in operation && operation.idle ? forsAround(this.program, index) : [];
    const names = [
      ...batches.map((loop) => hiddenSlot(loop.index, 'position')),
      ...reads.flatMap(variablesIn),
      ...readsAfterBinding.flatMap(variablesIn).filter((name) => !exits[0]?.binds.includes(name)),
      ...(iterates ? [hiddenSlot(index, 'items'), hiddenSlot(index, 'position')] : []),
    ];
    return {
      reads: this.slotsOf(index, names),
      exits: exitsInScope(operation).map(({ to, binds }) => ({ to, binds: this.slotsOf(index, binds) })),
    };
  }

  private slotsOf(index: number, names: readonly string[]): Slots {
    const layout = this.program.layoutAt(index);
    return names.reduce((slots, name) => slots | (1n << BigInt(layout.slotOf(name))), 0n);
  }
}
