/**
 * A tab stop has a placeholder only where nothing but a name can stand. A quote or bracket that is typed over
 * selected text surrounds it, which would leave `"hits""` in the place of a value.
 */
export type Snippet = readonly [label: string, body: string, detail: string];

/** A snippet's body up to its first bracket or tab stop. */
export function openingWords(body: string): string {
  return body.replace(/\s*[({$"].*/s, '');
}

export const STATEMENTS: readonly Snippet[] = [
  ['out', 'out($1)@$2', 'put a tuple'],
  ['in', 'in($1)@$2', 'wait for a tuple and remove it'],
  ['read', 'read($1)@$2', 'wait for a tuple and leave it'],
  ['update', 'update($1, !${2:n} from $3 to $4)@$5', 'change the tuple with a key, atomically'],
  ['eval', 'eval($1)@${2:self}', 'start a proc at a location'],
  ['eval { … }', 'eval {\n\t$0\n}@${1:self}', 'start a block at a location'],
  ['newloc', 'newloc(${1:name})', 'make a location'],
  ['print', 'print($1)', 'write a line'],
  ['assert', 'assert($1)', 'fail the run unless this holds'],
  ['if', 'if $1 {\n\t$0\n}', 'choose by a condition or a probe'],
  ['while', 'while $1 {\n\t$0\n}', 'repeat'],
  ['for', 'for ${1:item} in $2 {\n\t$0\n}', 'go through a list in order'],
  ['choose', 'choose {\n\t$1\n} or {\n\t$0\n}', 'run one block that is ready'],
  ['choose … in', 'choose ${1:item} in $2', 'take any element of a list'],
  ['sleep', 'sleep($1)', 'wait for a time, such as 1s'],
  ['eventually', 'eventually {\n\t$0\n}', 'claim that a process gets through a block'],
  ['par', 'par {\n\t$0\n}', 'start a process'],
  ['par … in', 'par ${1:item} in $2 {\n\t$0\n}', 'start a process for each element'],
  ['nil', 'nil', 'end this process'],
];

export const ELSE: Snippet = ['else', 'else {\n\t$0\n}', 'the other way'];
export const OR: Snippet = ['or', 'or {\n\t$0\n}', 'another block to choose from'];
export const RETURN: Snippet = ['return', 'return', 'go back to the caller'];

/** The labels of the statements and probes that an `always` may use. */
export const IN_INVARIANTS: ReadonlySet<string> = new Set(['if', 'else', 'for', 'assert', 'readp']);

/** The first words of those that `on upgrade` may not. */
export const NOT_IN_UPGRADES = /^(par|eval|sleep|within|eventually)\b/;

export const TRIGGERS: readonly Snippet[] = [
  ['input', 'input($1) {\n\t$0\n}', 'a process for each input record'],
  ['every', 'every($1) {\n\t$0\n}', 'a process each period, such as 5s'],
  ['end', 'end {\n\t$0\n}', 'a process when all else is done'],
  ['error', 'error(${1:e}) {\n\t$0\n}', 'a process for each record that cannot be read or is late'],
  ['upgrade', 'upgrade {\n\t$0\n}', 'converts the tuples of a stored run for this program'],
];

export const CLAUSES: readonly Snippet[] = [
  ['late', 'late $1', 'how far out of order a record may come, such as 5m'],
  ['by', 'by $1', "the record's time, which makes the clock the data's"],
  ['per', 'per $1', 'run the records of one key one at a time'],
  ['after', 'after $1', 'start when another input is done'],
  ['at', 'at ${1:n}', "name the record's number"],
  ['as', 'as ${1:e}', 'name the whole record'],
];

export const TICK_TIME: Snippet = ['at', 'at ${1:t}', "name the tick's time"];
export const OUTPUT: Snippet = ['output', 'output(${1:column})', 'write a row for each out'];

export const DECLARATIONS: readonly Snippet[] = [
  [
    'newloc … service',
    'newloc(${1:name}:service "./${2:module}.mjs")',
    'a location served by a JavaScript module',
  ],
  [
    'newloc … output',
    'newloc(${1:name}:output(${2:column}))',
    'a location that writes rows to a file or stdout',
  ],
  ['param', 'param ${1:name} = $2', 'a constant that --set can override'],
  ['proc', 'proc ${1:Name}($2) {\n\t$0\n}', 'a named process'],
  [
    'daemon proc',
    'daemon proc ${1:Server}() {\n\tin($2)@self\n\t$0\n\t$1()\n}',
    'a server that may be left waiting',
  ],
  ['always', 'always {\n\t$0\n}', 'an invariant, which must hold in every state'],
  ['use', 'use "$1"', 'add the procs, params and locations of another file'],
  ['test', 'test "$1" {\n\t$0\n}', 'a main process that is checked on every schedule'],
  ...TRIGGERS.map(([label, body, detail]): Snippet => [`on ${label}`, `on ${body}`, detail]),
];

export const PROBES: readonly Snippet[] = [
  ['inp', 'inp($1)@$2', 'an in that gives up'],
  ['readp', 'readp($1)@$2', 'a read that gives up'],
];

export const PROC_VALUE: Snippet = ['proc', 'proc $1', 'a proc and its arguments, as a value'];
export const READALL: Snippet = ['readall', 'readall($1)@$2', 'all matching tuples'];
export const FORMAL: Snippet = ['!name', '!${1:name}', 'match anything and bind it'];
export const WILDCARD_FIELD: Snippet = ['_', '_', 'match anything'];
export const WITHIN: Snippet = ['within', 'within $1', 'wait before giving up, such as 1s'];
