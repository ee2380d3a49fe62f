/**
 * A daemon that finds its job without waiting, and then works for as long as the beat goes on. So the run
 * ends only if that work counts as background. `feed` puts the job, and `begin` starts the daemon.
 */
export function busyDaemon({
  feed = 'out("job", 1)@jobs',
  take = 'in',
  beat = (body) => `on every(5ms) { ${body} }`,
  // After a pause, so that on a cluster the job comes from the database.
  begin = 'if readp("job", _)@jobs within 1h { if inp("never")@self within 50ms { } eval(Follow())@self }',
} = {}) {
  return `newloc(jobs)
    daemon proc Follow() {
      ${take}("job", _)@jobs
      going = true
      while going { if inp("beat")@self within 500ms { } else { going = false } }
    }
    ${beat(`${feed} out("beat")@self`)}
    ${begin}
    on end { print("end") }`;
}
