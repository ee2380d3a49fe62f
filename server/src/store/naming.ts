import type { Hashmap } from '../model/process.js';

/** Between the compiler's numbers, by which a process runs, and the names by which it is stored. */
export interface Naming {
  statementName(index: number): string;
  statementNamed(name: string): number;
  /** A name, its value, and so on, for the slots that are bound in the hashmap of a process at that component. */
  variablesByName(at: number, variables: Hashmap): Hashmap;
  hashmapOf(at: number, named: Hashmap): Hashmap;
}
