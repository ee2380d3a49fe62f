// Runs that each released build has stored, and the result that each must go on to. A stored run belongs to
// its program and input, so a case never changes once it has been stored.

const numbers = (count) => Array.from({ length: count }, (_, n) => n);

/** `stop` are the options that stop it on its way. With `killAt` it is killed once it has written that. */
export const CASES = {
  journal: {
    files: {
      'a.klaim': `newloc(bag)
for n in range(0, 6) {
  out("task", n)@bag
  update("count", !c from 0 to c + 1)@bag
  print("put", n)
}
total = 0
while inp("task", !n)@bag { total = total + n }
print("total", total)
`,
    },
    stop: ['--max-steps', '14'],
    holds: ['roots', 'journal', 'tuples', 'output'],
    result: {
      status: 'done',
      printed: [...numbers(6).map((n) => `put ${n}`), 'total 15'],
      spaces: { bag: [['count', 6]] },
    },
  },

  waiters: {
    files: {
      'a.klaim': `param base = 1
newloc(box)
daemon proc Doubler() { in("job", !n:number, !reply)@box out(2 * n)@reply Doubler() }
proc Await(name) { in("go", name)@box return name }
proc Guest(name) {
  who = Await(name)
  newloc(reply)
  out("job", base + len(who), reply)@box
  in(!twice)@reply
  out("answer", who, twice)@box
}
eval(Doubler())@self
par name in ["ann", "boris"] { Guest(name) }
par { if inp("late")@box within 1h { print("in time") } }
i = 0
while i < 2000 { i = i + 1 }
out("go", "ann")@box
in("answer", "ann", !a)@box
out("go", "boris")@box
in("answer", "boris", !b)@box
print(a, b)
out("late")@box
`,
    },
    options: ['--set', 'base=10'],
    stop: ['--max-steps', '2500'],
    holds: ['waiters', 'roots'],
    result: { status: 'done', printed: ['26 30', 'in time'], spaces: { box: [] } },
  },

  'large-values': {
    files: {
      'a.klaim': `newloc(box)
proc Hold(xs, text, r) { in("go")@box print(len(xs), sum(xs), len(text), r["7"], len(r["xs"])) }
all = range(0, 5000)
eval(Hold(slice(all, 1, 5000), join(range(0, 1000), "😀"), {"7": box, xs: all}))@self
out("kept", {"2": "b", "1": "a"}, [box, 1.5, null], "\\u0000")@box
i = 0
while i < 2000 { i = i + 1 }
print(len(all))
out("go")@box
`,
    },
    stop: ['--max-steps', '2500'],
    holds: ['blobs', 'waiters', 'roots', 'tuples'],
    result: {
      status: 'done',
      printed: ['5000', '4999 12497500 3889 box 5000'],
      spaces: { box: [['kept', { 2: 'b', 1: 'a' }, [{ $location: 'box' }, 1.5, null], '\0']] },
    },
  },

  'call-in-flight': {
    files: {
      'a.klaim': `newloc(s:service "./s.mjs")
print("asking")
out(21)@s
in(21, !twice)@s
print(twice)
`,
      's.mjs': `export default ([n]) => {
  if (!process.env.HANG) return [[n, 2 * n]];
  console.error('called');
  return new Promise((resolve) => setTimeout(resolve, 1e6));
};
`,
    },
    killAt: 'called',
    holds: ['roots', 'output'],
    result: { status: 'done', printed: ['asking', '42'], spaces: { s: [] } },
  },

  input: {
    files: {
      'a.klaim': `newloc(sums)
on input(city, amount:number) at row { update(city, !sum from 0 to sum + amount * row)@sums }
on every(1h) { print("tick") }
on end { rows = readall(_, _)@sums print(sort(rows)) }
`,
      'in.csv': `City,Amount\n${numbers(20)
        .map((n) => `${n % 2 ? 'Oslo' : 'Århus'},2\n`)
        .join('')}`,
    },
    options: ['--input', 'in.csv'],
    stop: ['--max-steps', '15'],
    holds: ['roots', 'tuples'],
    result: { status: 'done', printed: ['[["Oslo",220],["Århus",200]]'] },
  },

  failed: {
    files: { 'a.klaim': 'newloc(box)\nout(1)@box\nprint("before")\nn = 0\nprint(1 / n)\n' },
    holds: ['tuples', 'output'],
    result: {
      status: 'failed',
      printed: ['before'],
      spaces: { box: [[1]] },
      variables: { n: 0 },
      error: { line: 5, message: 'Division by zero.' },
    },
  },

  deadlocked: {
    files: { 'a.klaim': 'newloc(box)\nout(1)@box\nn = 2\nin(n)@box\n' },
    holds: ['tuples', 'waiters'],
    result: { status: 'deadlock', blocked: [{ line: 4, waitsFor: 'in(2)@box', variables: { n: 2 } }] },
  },

  finished: {
    files: { 'a.klaim': 'newloc(box)\nn = 3\nout("square", n * n)@box\nprint("done")\n' },
    holds: ['tuples', 'output'],
    result: { status: 'done', printed: ['done'], spaces: { box: [['square', 9]] }, variables: { n: 3 } },
  },
};

export function commandOf({ options = [] }, ...database) {
  return ['run', 'a.klaim', ...options, '--db', ...database];
}

export function schemaOf(format, name) {
  return `format${format}_${name.replaceAll('-', '_')}`;
}
