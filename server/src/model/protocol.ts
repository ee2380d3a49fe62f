// What the extension and the servers say to each other beyond LSP and DAP. The client may import only this file.

/** Asks the language server what must be known before an open document can run. */
export const NEEDS_REQUEST = 'klaim/needs';

export interface DocumentParams {
  readonly textDocument: { readonly uri: string };
}

export interface Needs {
  /** Present if the program cannot run. The line counts from 1. */
  readonly firstError?: { readonly line: number; readonly message: string };
  /** The spout's inputs and the params without a default. */
  readonly settings: readonly string[];
  /** The inputs that its triggers read; '' is the one without a name. */
  readonly inputs: readonly string[];
}

/** The fields of a launch configuration. They mirror the options of `klaim run`. */
export interface LaunchFields {
  /** A path; or, together with `text`, any name or URI. */
  readonly program?: string;
  /** The program itself, for a buffer that has no file. */
  readonly text?: string;
  /** What relative paths start from. By default the program's folder. */
  readonly cwd?: string;
  readonly set?: Readonly<Record<string, unknown>>;
  /** `FILE` or `NAME=FILE`, or a list of these. */
  readonly input?: string | readonly string[];
  readonly inputFormat?: string;
  readonly seed?: number;
  readonly parallelism?: number;
  readonly maxSteps?: number;
  readonly delivery?: string;
  readonly fail?: readonly (string | number)[];
  readonly stopOnEntry?: boolean;
  readonly noDebug?: boolean;
}
