/** The running program did something that has no meaning, such as dividing by zero. */
export class ProgramError extends Error {}

/** The running program went past one of the stated limits. */
export class LimitError extends ProgramError {}

/** The options or files of a command are wrong, so the program is not to blame. */
export class UsageError extends Error {}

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
