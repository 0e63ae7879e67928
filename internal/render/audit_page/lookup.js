// Who reaches a path. remit has searched the routes and left a table, in which this only looks them up.

/**
 * @typedef {{hub: string, by: string, writable: boolean}} FirstStep
 * @typedef {{hub: string, writable: boolean, through?: {holder: Subject, by: string}[]}} Lead
 * @typedef {{starts: {holders: Subject[], steps: FirstStep[]}[], leads: Record<string, Lead[]>,
 *   ends: Record<string, Access[]>}} Table
 */

/** @param {Subject} subject */
const keyOf = (subject) => `${subject.kind}:${subject.id}`;

/** Puts writers first, and then the broadest path. @param {Access} a @param {Access} b */
const byStrength = (a, b) =>
  Number(b.writable) - Number(a.writable) ||
  a.path.length - b.path.length ||
  (a.except?.length ?? 0) - (b.except?.length ?? 0);

/**
 * The direct entries that bear on a path, and the strongest route of each holder that gains by one.
 * @param {Access[]} access @param {Table} table @param {string} path
 */
function reaching(access, table, path) {
  const direct = access.filter((a) => !a.route && touches(a, path));
  const own = Map.groupBy(direct, (a) => keyOf(a.holder));
  const ends = new Map(
    Object.entries(table.ends).map(([hub, all]) => [hub, all.filter((end) => touches(end, path)).sort(byStrength)[0]]),
  );
  const routes = table.starts.flatMap(({ holders, steps }) => {
    const found = steps.flatMap((step) =>
      table.leads[step.hub].flatMap((lead) => {
        const end = ends.get(lead.hub);
        return end ? [routeTo(end, step, lead)] : [];
      }),
    );
    const [best] = found.sort(byStrength);
    const gaining = best ? holders.filter((holder) => !own.get(keyOf(holder))?.some((a) => spares(a, best, path))) : [];
    return gaining.map((holder) => ({ ...best, holder }));
  });
  return [...direct, ...routes];
}

/** @param {Access} end @param {FirstStep} step @param {Lead} lead @returns {Access} */
function routeTo(end, step, { writable, through = [] }) {
  const ways = [step.by, ...through.map((relay) => relay.by)];
  const route = ways.map((by, i) => ({ by, to: through[i]?.holder ?? end.holder }));
  return { ...end, route, via: `${step.by}, then ${end.via}`, writable: step.writable && writable && end.writable };
}

/** Whether a direct entry gives all that a route does. @param {Access} a @param {Access} route @param {string} path */
function spares(a, route, path) {
  const inner = holds(path, route.path) ? route.path : path;
  const lacks = (/** @type {string} */ excepted) => overlap(excepted, inner) && touches(route, excepted);
  return (a.writable || !route.writable) && holds(a.path, inner) && !a.except?.some(lacks);
}

/**
 * Counts those who reach a typed path, in the words of remit audit --path, which a saved page cannot ask.
 * @param {Access[]} access @param {Evidence} evidence
 */
function totalLine(access, { routes, partial }) {
  const holders = byHolder(access);
  const [all, writers] = [holders.length, holders.filter((own) => own.some((a) => a.writable)).length];
  const named = `${all} holder${all === 1 ? "" : "s"}`;
  const line = routes
    ? `${named}: ${writers} can write, ${all - writers} can only read.`
    : `At least ${named}: ${writers} or more can write.`;
  return (
    (all ? line : "No holder that this review saw.") + (partial ? " The review is partial, so there may be more." : "")
  );
}
