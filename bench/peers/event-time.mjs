// The event-time jobs as one would write them by hand: event-time.mjs sessions|windows|join FILE… OUTPUT…
// A heap puts the records in order. Timers of one length run out in the order they were set, so a queue serves them.
import { openSync, readSync, writeSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';

const [job, ...files] = process.argv.slice(2);

class Heap {
  items = [];
  add(item) {
    const { items } = this;
    let hole = items.length;
    for (let up; hole > 0 && precedes(item, items[(up = (hole - 1) >> 1)]); hole = up)
      items[hole] = items[up];
    items[hole] = item;
  }
  take() {
    const { items } = this;
    const first = items[0];
    const last = items.pop();
    if (last === first) return first;
    let hole = 0;
    for (let down; (down = 2 * hole + 1) < items.length; hole = down) {
      if (down + 1 < items.length && precedes(items[down + 1], items[down])) down++;
      if (!precedes(items[down], last)) break;
      items[hole] = items[down];
    }
    items[hole] = last;
    return first;
  }
}
const precedes = (a, b) => a.time < b.time || (a.time === b.time && a.number < b.number);

class Queue {
  items = [];
  head = 0;
  get first() {
    return this.items[this.head];
  }
  shift() {
    if (this.head > 1 << 16 && 2 * this.head > this.items.length)
      [this.items, this.head] = [this.items.slice(this.head), 0];
    return this.items[this.head++];
  }
}

/** Returns a function that gives the next record by time, or undefined at the end. */
function inOrder(file, late, parse) {
  const [descriptor, buffer, decoder, heap] = [
    openSync(file),
    Buffer.alloc(1 << 16),
    new StringDecoder(),
    new Heap(),
  ];
  let [lines, position, rest, number, greatest] = [[], 0, '', 0, -Infinity];
  let headers = file.endsWith('.csv') ? 1 : 0;
  return () => {
    while (heap.items.length === 0 || heap.items[0].time > greatest - late) {
      if (position === lines.length) {
        const length = readSync(descriptor, buffer);
        if (length === 0) break;
        lines = (rest + decoder.write(buffer.subarray(0, length))).split('\n');
        [rest, position, headers] = [lines.pop(), headers, 0];
        continue;
      }
      const record = parse(lines[position++], number++);
      if (record.time < greatest - late) throw new Error(`Record ${number} is late.`);
      if (record.time > greatest) greatest = record.time;
      heap.add(record);
    }
    return heap.items.length > 0 ? heap.take() : undefined;
  };
}

function output(file, header) {
  const descriptor = openSync(file, 'w');
  let text = `${header}\n`;
  process.on('exit', () => writeSync(descriptor, text));
  return (row) => {
    if ((text += `${row}\n`).length < 1 << 16) return;
    writeSync(descriptor, text);
    text = '';
  };
}

const date = (time) => new Date(time).toISOString().replace('.000', '');

function sessions([clicks, file]) {
  const next = inOrder(clicks, 300_000, (line, number) => {
    const cells = line.split(',');
    return { time: Date.parse(cells[1]), number, user: cells[0], session: undefined, count: 0 };
  });
  const [write, open, timers] = [output(file, 'user,start,clicks'), new Map(), new Queue()];
  const closeUntil = (time) => {
    while (timers.first && timers.first.time + 1_800_000 <= time) {
      const { user, session, count } = timers.shift();
      if (session.count !== count) continue;
      open.delete(user);
      write(`${user},${date(session.start)},${count}`);
    }
  };
  for (let click; (click = next());) {
    closeUntil(click.time);
    let session = open.get(click.user);
    if (!session) open.set(click.user, (session = { start: click.time, count: 0 }));
    click.session = session;
    click.count = ++session.count;
    timers.items.push(click);
  }
  closeUntil(Infinity);
}

function windows([readings, file]) {
  const next = inOrder(readings, 10_000, (line, number) => {
    const cells = line.split(',');
    return { time: Date.parse(cells[1]), number, sensor: cells[0], value: Number(cells[2]) };
  });
  const [write, open] = [output(file, 'sensor,minute,readings,mean'), new Map()];
  let start = -Infinity;
  const close = () => {
    for (const [sensor, { count, total }] of open)
      write(`${sensor},${date(start)},${count},${total / count}`);
    open.clear();
  };
  for (let reading; (reading = next());) {
    if (reading.time >= start + 60_000) {
      close();
      start = reading.time - (reading.time % 60_000);
    }
    let sums = open.get(reading.sensor);
    if (!sums) open.set(reading.sensor, (sums = { count: 0, total: 0 }));
    sums.count++;
    sums.total += reading.value;
  }
  close();
}

function join([orders, payments, paidFile, unmatchedFile]) {
  const nextOrder = inOrder(orders, 60_000, (line, number) => {
    const cells = line.split(',');
    return { time: Date.parse(cells[1]), number, id: cells[0], amount: undefined, isOpen: true };
  });
  const nextPayment = inOrder(payments, 600_000, (line, number) => {
    const { order, amount, ts } = JSON.parse(line);
    return { time: Date.parse(ts), number, id: order, amount, isOpen: true };
  });
  const [paid, unmatched] = [
    output(paidFile, 'order,amount,seconds'),
    output(unmatchedFile, 'order,missing'),
  ];
  // By id, the orders or the payments that wait for their other half, oldest first.
  const [waiting, timers] = [new Map(), new Queue()];
  const leave = (id, records) => {
    const record = records.shift();
    record.isOpen = false;
    if (records.length === 0) waiting.delete(id);
    return record;
  };
  const expireUntil = (time) => {
    while (timers.first && timers.first.time + 900_000 <= time) {
      const { id, amount, isOpen } = timers.shift();
      if (!isOpen) continue;
      leave(id, waiting.get(id));
      unmatched(`${id},${amount === undefined ? 'payment' : 'order'}`);
    }
  };
  for (let order = nextOrder(), payment = nextPayment(); order || payment;) {
    const isOrder = !payment || (order !== undefined && order.time <= payment.time);
    const record = isOrder ? order : payment;
    if (isOrder) order = nextOrder();
    else payment = nextPayment();
    expireUntil(record.time);
    const others = waiting.get(record.id);
    if (others && (others[0].amount === undefined) !== isOrder) {
      const other = leave(record.id, others);
      paid(
        `${record.id},${record.amount ?? other.amount},${((isOrder ? -1 : 1) * (record.time - other.time)) / 1000 + 0}`,
      );
      continue;
    }
    if (others) others.push(record);
    else waiting.set(record.id, [record]);
    timers.items.push(record);
  }
  expireUntil(Infinity);
}

({ sessions, windows, join })[job](files);
