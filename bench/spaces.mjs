// The operations on tuple spaces, timed from inside a run.
import { figure, heading, medians, ratio } from './measure.mjs';
import { repeat, timeWithin } from './stopwatch.mjs';

const TURNS = 1_000_000;

/** The microseconds to take a tuple by its key and put it back. The keys jump about; the first `read` builds the index. */
function takeByKey(resident) {
  const setUp = `${repeat(resident, 'out(i, "value")@a')} read(0, _)@a`;
  return (
    (timeWithin(setUp, repeat(TURNS, `k = i * 7919 % ${resident} in(k, !v)@a out(k, v)@a`)) * 1000) / TURNS
  );
}

const perSecond = (setUp, body) =>
  TURNS / timeWithin(setUp, `for _ in range(0, ${TURNS}) { ${body} }`) / 1000;
const PONG = 'daemon proc Pong() { in("ping")@a out("pong")@a Pong() } eval(Pong())@self';

const [million, hundredThousand, thousand, pairs, roundTrips] = await medians([
  ...[1_000_000, 100_000, 1000].map((resident) => () => takeByKey(resident)),
  () => perSecond('', 'out("k", 1)@a in("k", !v)@a'),
  () => perSecond(PONG, 'out("ping")@a in("pong")@a'),
]);
heading('Tuple spaces');
ratio('`in` by key and `out`: 1,000,000 tuples resident, against 1,000', [million, thousand], 4, 'µs');
figure('the same with 100,000 resident', hundredThousand, 'µs');
figure('`out` and `in` pairs', pairs, 'million a second');
figure('ping-pong round trips', roundTrips, 'million a second');
