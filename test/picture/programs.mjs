const repeated = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');

/** Programs of about this many components and locations, in the shapes that are hardest to lay out. */
export const SHAPES = {
  'a straight line': (size) => `newloc(l)\n${repeated(size - 1, (i) => `out(${i})@l`)}`,
  'loops and branches': (size) =>
    `newloc(l) out(0)@l\n${repeated((size - 4) / 4, (i) => `for x in [${i}] { if x > 1 { out(x)@l } else { in(_)@l } }`)}`,
  'one long else-if': (size) =>
    `n = 1 if n == 0 { print(0) }\n${repeated((size - 4) / 2, (i) => `else if n == ${i} { print(${i}) }`)}`,
  'many procs and locations': (size) =>
    repeated((size - 4) / 4, (i) => `newloc(l${i}) proc P${i}() { out(1)@l${i} in(_)@l${i} } P${i}()`),
};
