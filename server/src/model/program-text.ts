import type { Topology } from './topology.js';

/** A program as a stored run keeps it: the file that was given, and then those that it uses. */
export type ProgramText = readonly FileText[];

export interface FileText {
  /** As a `SourceLine` names it; absent for the first. */
  readonly file?: string;
  readonly text: string;
  /** For each `use`, the path as it is written and the position of its file in the program. */
  readonly uses: readonly (readonly [written: string, position: number])[];
}

/** A program's text, and the means to make sense of another. */
export interface Written {
  readonly text: ProgramText;
  readonly compile: (text: ProgramText) => Topology;
}
