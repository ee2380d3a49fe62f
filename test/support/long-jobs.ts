// Programs that take long enough to be killed on their way. Each prints as it goes, and has one result in any order.

export const WORD_COUNT = {
  files: {
    'a.klaim': `newloc(counts)
      on input(line) at n {
        par word in words(line) { update(word, !c from 0 to c + 1)@counts }
        if n % 1000 == 0 { print("line", n) }
      }
      on end { rows = readall(_, _)@counts print(top(rows, 3, 1)) }`,
    'in.txt': Array.from({ length: 40_000 }, (_, line) =>
      [3, 7, 11, 500, 1009].map((words) => `w${line % words}`).join(' '),
    ).join('\n'),
  },
  options: ['--input', 'in.txt'],
};

export const BAG_OF_TASKS = {
  files: {
    'a.klaim': `param rounds = 40 param width = 500 newloc(bag)
      daemon proc Worker() { in("task", !n)@bag out("done", n * n)@bag Worker() }
      for _ in range(0, 8) { eval(Worker())@self }
      total = 0
      for round in range(0, rounds) {
        for n in range(0, width) { out("task", round + n)@bag }
        for _ in range(0, width) { in("done", !square)@bag total = total + square }
        print(round, total)
      }
      square = null`,
  },
  options: [],
};

export const WITH_SERVICE = {
  files: {
    'a.klaim': `newloc(s:service "./s.mjs") newloc(answers)
      par n in range(0, 2000) { out(n)@s in(n, !twice)@s out(n, twice)@answers if n % 50 == 0 { print(n, twice) } }`,
    's.mjs': 'export default ([n]) => new Promise((resolve) => setTimeout(resolve, 2, [[n, 2 * n]]));',
  },
  options: [],
};
