// Jobs on the orders as one would write them by hand: orders.mjs sum|filter FILE
import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';

const [job, file] = process.argv.slice(2);
const lines = createInterface({ input: createReadStream(file) });
const sums = new Map();
let output = '';

function filter(id, customer, amount) {
  if (amount > 500) output += `${JSON.stringify({ id: Number(id), customer, amount })}\n`;
  if (output.length < 1 << 16) return;
  process.stdout.write(output);
  output = '';
}
const handle =
  job === 'filter' ? filter : (_, customer, amount) => sums.set(customer, (sums.get(customer) ?? 0) + amount);

if (file.endsWith('.csv')) {
  lines.once('line', () =>
    lines.on('line', (line) => {
      const cells = line.split(',');
      handle(cells[0], cells[1], Number(cells[3]));
    }),
  );
} else {
  lines.on('line', (line) => {
    const { id, customer, amount } = JSON.parse(line);
    handle(id, customer, amount);
  });
}
lines.on('close', () => {
  for (const row of [...sums].sort((a, b) => b[1] - a[1]).slice(0, 3)) output += `${row.join(' ')}\n`;
  process.stdout.write(output);
});
