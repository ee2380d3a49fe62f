/** A short program with each of the constructs for streams. */
export const STREAMS = {
  name: 'sales with a look-up table',
  text: `newloc(known)
newloc(rows:output(when, "<b> & c"))
on input prices(item, price:number) { out(item, price)@known }
on input(item, ts:time) as e at n
  by t = ts late 5m per item after prices {
  if readp(item, !p)@known { out(date(t), e["x"] ?? n * p)@rows }
}
on every(1d) at t { out(t, null)@rows }
on error(e) { out(0, e["line"])@rows }
`,
};
