/** The running program did something that has no meaning, such as dividing by zero. */
export class ProgramError extends Error {
  /** The block of a `choose` in whose opening it arose. */
  block: number | undefined;
}

/** The running program went past one of the stated limits. */
export class LimitError extends ProgramError {}

/** The options or files of a command are wrong, so the program is not to blame. */
export class UsageError extends Error {}

/** Wrong usage that one option causes or would cure. The message spells it as the command does. */
export class OptionError extends UsageError {
  constructor(
    /** As a launch configuration spells it. */
    readonly option:
      | 'set'
      | 'input'
      | 'inputFormat'
      | 'encoding'
      | 'decimal'
      | 'columns'
      | 'follow'
      | 'output'
      | 'fail'
      | 'append'
      | 'upgrade'
      | 'delivery',
    message: string,
  ) {
    super(message);
  }
}

/** A database holds a run of another program, or with other params, which an upgrade could carry on. */
export class UpgradeNeeded extends OptionError {
  constructor(
    readonly database: string,
    readonly reason: string,
  ) {
    super(
      'upgrade',
      `${reason} To carry it on with this one, add --upgrade. To start over, choose another database.`,
    );
  }
}

/** Input that cannot be read, with file, line and cause in the message. */
export class InputError extends UsageError {
  constructor(
    message: string,
    /** The line of the trigger that was reading it. */
    readonly line: number,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const FILE_PROBLEMS = new Map([
  ['ENOENT', 'there is no such file'],
  ['EISDIR', 'it is a folder'],
  ['EACCES', 'permission denied'],
]);

export function fileProblem(file: string, error: unknown, verb: 'read' | 'write' = 'read'): string {
  const code = (error as { code?: string } | undefined)?.code ?? '';
  return `Cannot ${verb} ${file}: ${FILE_PROBLEMS.get(code) ?? messageOf(error)}.`;
}
