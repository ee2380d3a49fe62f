// klaim verify against SPIN, from the model's text to a verdict.
import { spawnSync } from 'node:child_process';
import { BIN, heading, medians, ratio, SCRATCH, scratchFile } from './measure.mjs';

const program = (seats, tickets) => `newloc(table)
  proc Philosopher(left) {
    while true {
      in("ticket")@table in("fork", left)@table in("fork", (left + 1) % ${seats})@table
      out("fork", left)@table out("fork", (left + 1) % ${seats})@table out("ticket")@table
    }
  }
  for seat in range(0, ${seats}) { out("fork", seat)@table }
  for _ in range(0, ${tickets}) { out("ticket")@table }
  par seat in range(0, ${seats}) { Philosopher(seat) }`;

const promela = (seats, tickets) => `byte tickets = ${tickets};
  byte forks[${seats}] = 1;
  active [${seats}] proctype philosopher() {
    do
    :: d_step { tickets > 0; tickets-- }
       d_step { forks[_pid] > 0; forks[_pid]-- }
       d_step { forks[(_pid + 1) % ${seats}] > 0; forks[(_pid + 1) % ${seats}]-- }
       forks[_pid]++; forks[(_pid + 1) % ${seats}]++; tickets++
    od
  }`;

function timed(...commands) {
  const start = performance.now();
  const outputs = commands.map(([command, ...args]) => {
    const { error, stdout } = spawnSync(command, args, { cwd: SCRATCH, encoding: 'utf8' });
    if (error) throw new Error(`This group needs spin and gcc (apt install spin gcc): ${error.message}`);
    return stdout;
  });
  return { output: outputs.at(-1), time: performance.now() - start };
}

function byKlaim(seats, tickets) {
  const { output, time } = timed([
    process.execPath,
    BIN,
    'verify',
    scratchFile('table.klaim', program(seats, tickets)),
    '--json',
  ]);
  return { ...JSON.parse(output), time };
}

function bySpin(seats, tickets) {
  const { output, time } = timed(
    ['spin', '-a', scratchFile('table.pml', promela(seats, tickets))],
    ['gcc', '-O2', '-DSAFETY', '-o', 'pan', 'pan.c'],
    ['./pan', '-m5000000'],
  );
  const isComplete = /errors: 0/.test(output) && !/depth too small|not completed/.test(output);
  const status = /pan:1: invalid end state/.test(output) ? 'deadlock' : isComplete ? 'verified' : 'limit';
  return { status, states: Number(/([\d.e+]+) states, stored/.exec(output)[1]), time };
}

function expecting(status, result) {
  if (result.status !== status) throw new Error(`The verdict is ${result.status}, not ${status}.`);
  return result;
}

heading('Verifying');
for (let seats = 5; seats <= 9; seats++) {
  const checkers = [byKlaim, bySpin];
  for (const check of checkers) expecting('deadlock', check(seats, seats));
  const states = [];
  const times = await medians(
    checkers.map((check, position) => () => {
      const result = expecting('verified', check(seats, seats - 1));
      states[position] = result.states.toLocaleString('en');
      return result.time;
    }),
  );
  ratio(`${seats} seats: ${states[0]} states, against SPIN's ${states[1]}`, times, 10);
}
