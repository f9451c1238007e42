// The heading, the two tables and the traffic matrix.

const FEW_ROWS = 12;
const MOST_ROWS = 2000;

const cell = (...children) => element('td', '', ...children);
const figure = text => element('td', 'n', text);

function gauge(part, whole, name) {
  const bar = element('div', '');
  bar.style.width = `${100 * part / whole}%`;
  bar.style.background = `var(--${name})`;
  return element('td', 'gauge', bar);
}

/** Returns the ranks that kept others waiting, worst first, each with its chief site. */
function culpritsOf(job) {
  return job.ranks
    .filter(rank => rank.caused > 0)
    .sort((a, b) => b.caused - a.caused)
    .slice(0, FEW_ROWS)
    .map(rank => ({...rank, site: job.sites[job.causes.find(cause => cause.rank === rank.rank)?.site]}));
}

function verdictOf(job) {
  const [worst] = culpritsOf(job);
  if (job.ranks.length === 0) {
    return 'No rank began to use MPI.';
  }
  const lost = job.size - job.ranks.length;
  const [stuck] = job.unfinished;
  return [
    lost > 0 && `${counted(lost, 'rank')} left no trace.`,
    stuck && `${counted(job.unfinished.length, 'call')} never returned: rank ${stuck.rank} waited`
      + ` ${time(stuck.time)} in ${nameOf(stuck.site)}.`,
    worst && `Rank ${worst.rank} caused ${percent(worst.caused, sum(job.ranks, rank => rank.caused))}`
      + ` of the ${stuck ? 'other ' : ''}waiting`
      + (worst.site ? `, mostly on its way to ${nameOf(worst.site)}.` : '.'),
  ].filter(Boolean).join(' ') || 'No call had to wait for another rank.';
}

function showHeading(job) {
  document.title = `${job.title} – Cohort trace`;
  byId('title').textContent = job.title;
  byId('verdict').textContent = verdictOf(job);
  byId('failure').textContent = job.failure;
  byId('failure').hidden = !job.failure;
  const inCalls = sum(job.ranks, rank => Math.min(rank.inCalls, rank.ended - rank.began));
  const figures = {
    'ranks': count(job.size),
    'run time': time(job.duration),
    'in MPI': percent(inCalls, sum(job.ranks, rank => rank.ended - rank.began)),
    'calls': count(sum(job.sites, site => site.calls)),
    'moved': size(sum(job.matrix, entry => entry.bytes)),
  };
  byId('figures').append(...Object.entries(figures).map(
    ([name, value]) => element('div', '', element('dt', '', name), element('dd', '', value))));
  const used = ACTIVITIES.filter((_, index) => job.sites.some(site => site.activity === index));
  byId('legend').append(
    element('li', '', swatch('own'), 'own code'),
    ...used.map(name => element('li', '', swatch(name), name)),
    element('li', '', '(pale while it waits)'),
    ...job.unfinished.slice(0, 1).map(() => element('li', '', swatch('alarm'), 'never returned')));
}

function showDelays(job) {
  const culprits = culpritsOf(job);
  const stuck = sum(job.unfinished, call => call.time);
  const all = sum(job.ranks, rank => rank.caused) + stuck;
  byId('delays').tBodies[0].append(...culprits.map(({rank, caused, site}) => element('tr', '',
    cell(`rank ${rank}`),
    figure(time(caused)),
    gauge(caused, culprits[0].caused, 'alarm'),
    cell(site ? nameOf(site) : ''))));
  byId('delays-note').textContent =
    `Calls waited ${time(all)} in all${job.isCut ? ', in the part that the timeline has' : ''}. `
    + (stuck > 0 ? `Of that, ${time(stuck)} was in calls that never returned, and is blamed on no rank. ` : '')
    + 'A rank that was itself waiting passes the blame on.';
}

function showSites(job, timeline) {
  const sites = job.sites.map((site, index) => ({...site, index})).sort((a, b) => b.time - a.time);
  const body = byId('sites').tBodies[0];
  const rowOf = site => {
    const row = element('tr', site.index === timeline.picked ? 'picked' : '',
      cell(swatch(ACTIVITIES[site.activity]), site.call),
      cell(site.place, element('span', 'faint', site.method)),
      figure(time(site.time)),
      gauge(site.time, sites[0].time, ACTIVITIES[site.activity]),
      figure(time(site.waited)),
      figure(count(site.calls)),
      figure(time(site.time / Math.max(1, site.calls))),
      figure(time(site.longest)),
      figure(size(site.bytes)));
    row.onclick = () => {
      timeline.picked = timeline.picked === site.index ? NONE : site.index;
      timeline.redraw();
      list(body.rows.length);
    };
    return row;
  };
  const list = length => {
    body.replaceChildren(...sites.slice(0, length).map(rowOf));
    byId('all-sites').hidden = length >= Math.min(sites.length, MOST_ROWS);
  };
  byId('all-sites').textContent = `Show ${count(Math.min(sites.length, MOST_ROWS))} sites`;
  byId('all-sites').onclick = () => list(MOST_ROWS);
  list(FEW_ROWS);
}

/** Senders are rows, and receivers are columns. */
function drawMatrix(job) {
  const canvas = byId('matrix');
  const [measure, source] = [byId('measure').value, byId('source').value];
  const rows = Math.ceil(job.size / job.ranksPerRow);
  const cells = Array.from({length: rows * rows}, () => ({bytes: 0, messages: 0}));
  for (const entry of job.matrix) {
    if (source === 'all' || entry.collective === (source === 'collective')) {
      cells[entry.from * rows + entry.to].bytes += entry.bytes;
      cells[entry.from * rows + entry.to].messages += entry.messages;
    }
  }
  const most = cells.reduce((found, entry) => Math.max(found, entry[measure]), 0);
  const format = measure === 'bytes' ? size : count;
  const [left, top] = [54, 18];
  const wide = Math.min(110, (canvas.clientWidth - left) / rows);
  const high = Math.min(wide, 40, (rows > 16 ? 384 : 216) / rows);
  const gap = high > 8 ? 1 : 0;
  const pen = penFor(canvas, top + Math.max(1, rows) * (high || 0));
  const [full, empty, ink, faint] = ['send', 'page', 'ink', 'faint'].map(colour);

  pen.textAlign = 'center';
  cells.forEach((entry, at) => {
    const [x, y] = [left + at % rows * wide, top + Math.floor(at / rows) * high];
    const depth = Math.sqrt(entry[measure] / most) || 0;
    pen.fillStyle = entry.messages > 0 ? full : empty;
    pen.globalAlpha = entry.messages > 0 ? 0.14 + 0.86 * depth : 1;
    pen.fillRect(x, y, wide - gap, high - gap);
    pen.globalAlpha = 1;
    const text = format(entry[measure]);
    if (entry.messages > 0 && high >= 16 && pen.measureText(text).width < wide - 3) {
      pen.fillStyle = depth > 0.6 ? '#fff' : ink;
      pen.fillText(text, x + wide / 2, y + high / 2);
    }
  });
  pen.fillStyle = faint;
  for (let row = 0; row < rows; row += Math.ceil(44 / wide)) {
    pen.fillText(`to ${row * job.ranksPerRow}`, left + (row + 0.5) * wide, 8);
  }
  pen.textAlign = 'right';
  for (let row = 0; row < rows; row += Math.ceil(14 / high)) {
    pen.fillText(`from ${row * job.ranksPerRow}`, left - 6, top + (row + 0.5) * high);
  }
  byId('matrix-note').textContent = `The darkest cell has ${format(most)}.`
    + (job.ranksPerRow > 1 ? ` Each row and column is ${job.ranksPerRow} ranks.` : '');

  const name = row => job.ranksPerRow === 1 ? `rank ${row}`
    : `ranks ${row * job.ranksPerRow}–${Math.min(job.size, (row + 1) * job.ranksPerRow) - 1}`;
  canvas.onpointerleave = event => showTip(event, []);
  canvas.onpointermove = event => {
    const from = Math.floor((event.offsetY - top) / high);
    const to = Math.floor((event.offsetX - left) / wide);
    const entry = to >= 0 && to < rows && cells[from * rows + to];
    showTip(event, entry
      ? [`${name(from)} → ${name(to)}`, `${size(entry.bytes)} in ${counted(entry.messages, 'message')}`]
      : []);
  };
}

