// What the extension and the servers say to each other beyond LSP and DAP. The client may import only this file.

/** Asks the language server what must be known before an open document can run. Takes `RunParams`. */
export const NEEDS_REQUEST = 'klaim/needs';

export interface DocumentParams {
  readonly textDocument: { readonly uri: string };
}

export interface RunParams extends DocumentParams {
  /** The name of the test that is to run in place of the main process. */
  readonly test?: string;
}

export interface Needs {
  /** Present if the program cannot run. The line counts from 1. */
  readonly firstError?: { readonly line: number; readonly message: string };
  /** The spout's inputs and the params without a default. */
  readonly settings: readonly string[];
  /** The other params, each with the text of its default. Absent if there is none. */
  readonly defaults?: readonly { readonly name: string; readonly text: string }[];
  /** The inputs that its triggers read; '' is the one without a name. */
  readonly inputs: readonly string[];
  /** Absent if there is none. */
  readonly outputs?: readonly string[];
  /** The URIs of the files that it uses, directly or not. Absent if there is none. */
  readonly uses?: readonly string[];
}

/**
 * The language server asks which file is chosen for an input, if `initializationOptions` has `choosesInputs`.
 * Takes `InputParams`, and the answer is a `ChosenInput` or null.
 */
export const INPUT_REQUEST = 'klaim/input';

/** Such a client also has this command, which lets the user choose the file. It takes `InputParams` too. */
export const CHOOSE_INPUT_COMMAND = 'klaim.chooseInput';

export interface InputParams extends DocumentParams {
  /** Its name, or ''. */
  readonly input: string;
}

export interface ChosenInput extends ReadingFields {
  /** An absolute path or glob. */
  readonly file: string;
}

/** Asks the language server for the picture of an open document. The answer is a `DrawingAnswer`. */
export const DRAWING_REQUEST = 'klaim/drawing';

export interface DrawingParams extends RunParams {
  /** The rows to leave free below each location, for the tuples of a run. */
  readonly tupleRows?: number;
}

export type DrawingAnswer =
  | { readonly kind: 'drawn'; readonly drawing: Drawing }
  /** The text has errors. The line of the first counts from 1. */
  | { readonly kind: 'errors'; readonly line: number }
  | { readonly kind: 'refused'; readonly reason: string };

export interface Drawing {
  readonly svg: string;
  /** CSS for the SVG in the editor's theme colours; apart from it, as a webview allows no inline style. */
  readonly style: string;
  /** Where the parts of the SVG stand in the text: first the components by index, then locations and groups. */
  readonly parts: readonly DrawnPart[];
}

export interface DrawnPart {
  /** The id of its element. */
  readonly id: string;
  /** An `opening` is the first statement of a block, and has the id of its `choose`. */
  readonly kind: 'component' | 'opening' | 'location' | 'group';
  /** Of a component. */
  readonly label?: string;
  /** Present if it is in a used file. */
  readonly uri?: string;
  /** Counts from 0, as in LSP. */
  readonly range: Readonly<Record<'start' | 'end', { readonly line: number; readonly character: number }>>;
}

/** The name under which the picture gathers the locations that are chosen at run time. No program can declare it. */
export const ANY_LOCATION = 'any location';

/** A location's element gives the rows that it has room for in `data-rows`. */
export const TUPLE_ROWS = { few: 3, most: 8, height: 16 } as const;

/** How input files are read. Each is `VALUE` for all inputs or `NAME=VALUE` for one, or a list of these. */
export interface ReadingFields {
  readonly inputFormat?: string | readonly string[];
  readonly encoding?: string | readonly string[];
  readonly decimal?: string | readonly string[];
  /** The names of the columns of a table without a header, with commas between. */
  readonly columns?: string | readonly string[];
}

/** Each field of `ReadingFields`, as the command spells it. */
export const READING_FLAGS = {
  inputFormat: '--input-format',
  encoding: '--encoding',
  decimal: '--decimal',
  columns: '--columns',
} as const;
export type ReadingOption = keyof typeof READING_FLAGS;
export const READING_OPTIONS = Object.keys(READING_FLAGS) as ReadingOption[];

export const INPUT_FORMATS = ['text', 'csv', 'tsv', 'jsonl', 'json'] as const;
export const DECIMAL_MARKS = ['point', 'comma'] as const;

/** The fields of a launch configuration. They mirror the options of `klaim run`. */
export interface LaunchFields extends ReadingFields {
  /** A path; or, together with `text`, any name or URI. */
  readonly program?: string;
  /** The program itself, for a buffer that has no file. */
  readonly text?: string;
  /** By path, the used files whose text is not the one on disk. */
  readonly texts?: Readonly<Record<string, string>>;
  /** The name of a test, to run in place of the main process. */
  readonly test?: string;
  /** What relative paths start from. By default the program's folder. */
  readonly cwd?: string;
  readonly set?: Readonly<Record<string, unknown>>;
  /** `FILE` or `NAME=FILE`, or a list of these. A file may be a glob. */
  readonly input?: string | readonly string[];
  readonly follow?: boolean;
  /** `FILE` or `NAME=FILE`, or a list of these. The rows of an output without one go to the console. */
  readonly output?: string | readonly string[];
  readonly seed?: number;
  /**
   * The path of a file from `klaim verify --schedule`, or the `schedule` of a `VerifyResult`. The latter is
   * dropped, and `stopOnEntry` with it, once the program is no longer the one that was verified.
   */
  readonly schedule?: string | object;
  readonly parallelism?: number;
  readonly maxSteps?: number;
  readonly delivery?: string;
  readonly fail?: readonly (string | number)[];
  readonly chaos?: number;
  /** An SQLite file or a PostgreSQL URL to keep the run in. There is no stepping back then. */
  readonly db?: string;
  /** `--name`; a launch configuration's own `name` is its title. */
  readonly runName?: string;
  readonly append?: boolean;
  readonly upgrade?: boolean;
  /** A launch that needs `upgrade` then does not fail, but answers with an `UpgradeOffer` and waits. */
  readonly offersUpgrade?: boolean;
  readonly stopOnEntry?: boolean;
  readonly noDebug?: boolean;
  /** Asks for `STATE_EVENT`. Some clients give up at an event that they do not know. */
  readonly stateEvents?: boolean;
}

/** Any other `db` is an SQLite file. */
export function isPostgresUrl(db: string): boolean {
  return /^postgres(ql)?:/i.test(db);
}

/** Also for another tool's scheme, such as `kafka+ssl`, whose password a message about a missing file would show. */
export function isTopicUrl(text: string): boolean {
  return /^kafka[\w+.-]*:\/\//i.test(text);
}

export interface UpgradeOffer {
  /** The database, without a password. */
  readonly toUpgrade: string;
  /** A sentence on how its run differs. */
  readonly reason: string;
}

/** Accepts the `UpgradeOffer`, and so completes the launch. If that fails, the session ends. */
export const UPGRADE_REQUEST = 'klaim/upgrade';

/** Asks the debug adapter to fail the Storm tuple of a stopped thread, before its effect. Takes `{ threadId }`. */
export const FAIL_TUPLE_REQUEST = 'klaim/failTuple';

/** On request, the debug adapter sends a `RunState` at each stop, at the end, and a few times a second while running. */
export const STATE_EVENT = 'klaim/state';

export interface RunState {
  readonly phase: 'running' | 'stopped' | 'ended';
  /** The `program` of the launch, as an absolute path if it is a file. */
  readonly program: string;
  /** By index. The labels tell whether the text has been edited since the launch. */
  readonly components: readonly ComponentState[];
  /** The index of the component that the stopped thread is at. */
  readonly focus?: number;
  /** Every top-level location, and the first few others that hold something. */
  readonly locations: readonly LocationState[];
  /** Under event time: the data's time, and how many records wait for it. */
  readonly clock?: { readonly time: string; readonly held: number };
}

export interface ComponentState {
  readonly label: string;
  readonly acked: number;
  readonly failed: number;
  /** How many processes are about to execute it. */
  readonly ready: number;
  /** How many wait in it, for a tuple or for a service. */
  readonly waiting: number;
  /** The first few of both, as the list of threads names them. */
  readonly processes: readonly string[];
}

export interface LocationState {
  readonly name: string;
  /** Of an output, the rows that it has written. */
  readonly size: number;
  /** The oldest few or, of an output, the latest, each like `<"fork", 1>`. */
  readonly tuples: readonly string[];
  /** The last tuple that came or went here. `isLatest` marks the last change in the whole run. */
  readonly change?: { readonly kind: 'put' | 'taken'; readonly tuple: string; readonly isLatest: boolean };
}

/** A line of a program, counted from 1. */
export interface SourceLine {
  /** Absent in the file that was given. Another is named from that file's folder and, in a command's JSON, as a path. */
  readonly file?: string;
  readonly line: number;
}

export interface LineMessage extends SourceLine {
  readonly message: string;
}

/** Without whatever else the object holds. */
export function sourceLine({ file, line }: SourceLine): SourceLine {
  return file === undefined ? { line } : { file, line };
}

/** `line 3`, or `line 3 of lib.klaim`. */
export function lineText({ file, line }: SourceLine, word = 'line'): string {
  return `${word} ${line}${file === undefined ? '' : ` of ${fileText(file)}`}`;
}

export function fileText(file: string): string {
  return file.replace(/^\.\//, '');
}

/** Columns count from 1; the end is exclusive. */
export interface SourceSpan extends SourceLine {
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

export const FAIRNESSES = ['weak', 'strong'] as const;
export type Fairness = (typeof FAIRNESSES)[number];

/** What `klaim verify --json` writes. */
export interface VerifyResult {
  readonly status: 'verified' | 'failed' | 'deadlock' | 'livelock' | 'starvation' | 'limit';
  readonly states: number;
  /** For `limit`: why the search is not complete. */
  readonly reason?: string;
  /** For `verified`: that it never finishes, or need not. */
  readonly remark?: string;
  /** For `verified`: the statements of the given file that no schedule comes to, and the lines on which they begin. */
  readonly unreachedStatements?: readonly SourceSpan[];
  readonly unreached?: readonly number[];
  readonly trace: readonly TraceStep[];
  /** For an endless counterexample: the steps of the trace from this index on repeat for ever. */
  readonly loopFrom?: number;
  readonly blocked?: readonly (SourceLine & { readonly waitsFor: string })[];
  /** For `deadlock`: the run does not stand still, but those that are blocked never move again. */
  readonly othersMove?: boolean;
  /** For `livelock` and `starvation`: who never gets on, as a sentence for each, and at which line. */
  readonly hangs?: readonly LineMessage[];
  readonly error?: Partial<SourceLine> & { readonly message: string };
  readonly schedule?: object;
}

/** One step of a counterexample, as a person reads it. */
export interface TraceStep extends SourceLine {
  readonly column: number;
  /** Its own text, on one line and without any block. */
  readonly statement: string;
  /** Its name, and a number that tells it from others of the same name. */
  readonly process: string;
  readonly processNumber: number;
  /** Inside a call, such as `Lock(1), called on line 12`. */
  readonly caller?: string;
  readonly component: string;
  /** What it did to the spaces, chose or waits for. Absent for a step that no other process could notice. */
  readonly effect?: string;
}

/** The steps that others could notice, on the way to the fault and in its loop. A loop without any is given whole. */
export function noticeableSteps({
  trace,
  loopFrom = Infinity,
}: Pick<VerifyResult, 'trace' | 'loopFrom'>): Record<'prefix' | 'loop', readonly TraceStep[]> {
  const isNoticeable = ({ effect }: TraceStep): boolean => effect !== undefined;
  const loop = trace.slice(loopFrom);
  return {
    prefix: trace.slice(0, loopFrom).filter((step) => isNoticeable(step) || step === trace.at(-1)),
    loop: loop.some(isNoticeable) ? loop.filter(isNoticeable) : loop,
  };
}

type Named = Pick<TraceStep, 'process' | 'processNumber' | 'caller'>;

/** Names the process that takes one of these steps, and its caller. Those of the same name get a number. */
export function moverNamer(steps: readonly Named[]): (step: Named) => string {
  const byName = new Map<string, Map<number, number>>();
  for (const { process, processNumber } of steps) {
    const ordinals = byName.get(process) ?? new Map<number, number>();
    byName.set(process, ordinals.set(processNumber, ordinals.get(processNumber) ?? ordinals.size + 1));
  }
  return ({ process, processNumber, caller }) => {
    const ordinals = byName.get(process);
    const name =
      ordinals && ordinals.size > 1 ? `${process}, number ${ordinals.get(processNumber)}` : process;
    // A process that is named after the proc that it is in need not say so twice.
    return caller === undefined || caller.startsWith(`${process},`) ? name : `${name}, in ${caller}`;
  };
}

/** What `klaim verify` sends to a parent process that listens. */
export interface VerifyProgress {
  readonly states: number;
}
