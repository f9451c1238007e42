// The timeline: a row for each track, and an arrow for each message.

const AXIS = 22;
const MOST_ARROWS = 600;
const SHORTEST_VIEW = 500;

/** Calls narrower than this, in pixels, are drawn as their shares of each pixel's time. */
const NARROW = 3;

/** Returns the index of the first call that ends at some time or later. */
function firstEndingBy(calls, nanos) {
  let low = 0;
  for (let high = calls.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (calls.end[middle] < nanos) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

class Timeline {
  /** The index of the site whose calls stand out, if any. */
  picked = NONE;

  constructor(job, canvas) {
    this.job = job;
    this.canvas = canvas;
    const rows = job.tracks.length;
    this.rowHeight = Math.min(40, Math.max(Math.floor(480 / rows), Math.min(3, 8000 / rows)));
    this.hasThreads = rows > job.ranks.length;
    this.hasHosts = job.ranks.some(rank => rank.host !== job.ranks[0].host);
    this.left = this.hasThreads || this.hasHosts ? 150 : 64;
    this.activities = Uint8Array.from(job.sites, site => site.activity);
    this.listen();
    this.showAll();
  }

  get width() {
    return Math.max(1, this.canvas.clientWidth - this.left);
  }

  x(nanos) {
    return this.left + (nanos - this.from) * this.scale;
  }

  timeAt(x) {
    return this.from + (x - this.left) / this.scale;
  }

  middleOf(row) {
    return AXIS + (row + 0.5) * this.rowHeight;
  }

  showAll() {
    const kept = this.job.ranks.reduce((least, rank) => Math.min(least, rank.kept), this.job.duration);
    this.show(kept, this.job.duration - kept);
  }

  show(from, span) {
    const whole = Math.max(this.job.duration, SHORTEST_VIEW);
    this.span = Math.min(Math.max(span, SHORTEST_VIEW), whole);
    this.from = Math.min(Math.max(from, 0), whole - this.span);
    this.scale = this.width / this.span;
    this.frame ??= requestAnimationFrame(() => this.draw());
  }

  redraw() {
    this.show(this.from, this.span);
  }

  zoom(factor, x = this.left + this.width / 2) {
    const span = Math.max(this.span * factor, SHORTEST_VIEW);
    this.show(this.timeAt(x) - span * (x - this.left) / this.width, span);
  }

  listen() {
    const on = (type, listener) => this.canvas.addEventListener(type, listener, {passive: false});
    const pan = pixels => this.show(this.from + pixels / this.scale, this.span);
    let heldAt = null;
    on('wheel', event => {
      // Over the names, the wheel still scrolls the page.
      if (event.offsetX > this.left) {
        event.preventDefault();
        const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
        pan(event.deltaX * unit);
        this.zoom(Math.exp(event.deltaY * unit / 300), event.offsetX);
      }
    });
    on('dblclick', event => this.zoom(0.25, event.offsetX));
    on('pointerdown', event => {
      heldAt = event.clientX;
      this.canvas.setPointerCapture(event.pointerId);
    });
    on('lostpointercapture', () => heldAt = null);
    on('pointerleave', event => showTip(event, []));
    on('pointermove', event => {
      if (heldAt !== null) {
        pan(heldAt - event.clientX);
        heldAt = event.clientX;
      }
      showTip(event, heldAt === null ? this.describe(event.offsetX, event.offsetY) : []);
    });
    on('keydown', event => ({
      '+': () => this.zoom(0.5),
      '-': () => this.zoom(2),
      ArrowLeft: () => pan(-this.width / 4),
      ArrowRight: () => pan(this.width / 4),
    })[event.key]?.());
    byId('zoom-in').onclick = () => this.zoom(0.25);
    byId('zoom-out').onclick = () => this.zoom(4);
    byId('zoom-all').onclick = () => this.showAll();
    byId('arrows').onchange = () => this.redraw();
  }

  draw() {
    this.frame = null;
    const height = AXIS + this.job.tracks.length * this.rowHeight;
    const pen = penFor(this.canvas, height);
    this.colours = ACTIVITIES.map(colour);
    this.ink = Object.fromEntries(['ink', 'faint', 'line', 'own', 'card', 'alarm'].map(n => [n, colour(n)]));
    this.scale = this.width / this.span;
    this.drawAxis(pen, height);
    this.drawNames(pen);
    pen.beginPath();
    pen.rect(this.left, AXIS, this.width, height);
    pen.clip();
    const calls = sum(this.job.tracks.map((track, row) => this.drawTrack(pen, track, row)), n => n);
    const messages = this.drawArrows(pen);
    const thinned = this.arrows.length > 0 && this.arrows.length < messages;
    byId('shown').textContent =
      `${time(this.span)} in view, with ${counted(calls, 'call')} and ${counted(messages, 'message')}`
      + (thinned ? `; ${count(this.arrows.length)} have arrows, so zoom in to see all.` : '.')
      + (this.job.isCut ? ' The job made too many to keep all, so these are its last.' : '');
  }

  drawAxis(pen, height) {
    const rough = this.span * 130 / this.width;
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * [1, 2, 5, 10].find(factor => factor * power >= rough * 0.7);
    const [unit, name] = [[1e9, 's'], [1e6, 'ms'], [1e3, 'µs'], [1, 'ns']]
      .find(([nanos]) => nanos <= this.from + this.span);
    const digits = Math.max(0, Math.ceil(Math.log10(unit / step) - 1e-9));
    for (let tick = Math.ceil(this.from / step) * step; tick < this.from + this.span; tick += step) {
      pen.fillStyle = this.ink.line;
      pen.fillRect(Math.round(this.x(tick)), 4, 1, height);
      pen.fillStyle = this.ink.faint;
      pen.fillText(`${(tick / unit).toFixed(digits)} ${name}`, this.x(tick) + 5, 10);
    }
  }

  drawNames(pen) {
    let free = 0;
    this.job.tracks.forEach((track, row) => {
      const y = this.middleOf(row);
      const isFirst = this.job.tracks[row - 1]?.rank !== track.rank;
      if (y < free || (!isFirst && this.rowHeight < 12)) {
        return;
      }
      free = y + 12;
      pen.fillStyle = this.ink.ink;
      pen.fillText(isFirst ? `rank ${track.rank}` : '', 0, y);
      if (this.hasThreads || this.hasHosts) {
        const detail = this.hasHosts && isFirst ? track.owner.host : track.thread;
        pen.fillStyle = this.ink.faint;
        pen.fillText(detail.length > 14 ? `${detail.slice(0, 13)}…` : detail, 56, y, this.left - 60);
      }
    });
  }

  /** Draws a row, and returns how many calls are in view. */
  drawTrack(pen, {calls, owner}, row) {
    const height = this.rowHeight > 8 ? Math.round(this.rowHeight * 0.62) : this.rowHeight * 0.8;
    const top = this.middleOf(row) - height / 2;
    const width = Math.ceil(this.width);
    const fill = (from, until) => {
      const left = Math.max(this.x(from), 0);
      pen.fillRect(left, top, Math.max(0, Math.min(this.x(until), this.left + width) - left), height);
    };
    pen.fillStyle = this.ink.own;
    fill(owner.kept, owner.ended);

    const shares = new Float32Array((width + NARROW) * ACTIVITIES.length);
    const first = firstEndingBy(calls, this.from);
    let i = first;
    for (; i < calls.length && calls.start[i] <= this.from + this.span; i++) {
      const from = (calls.start[i] - this.from) * this.scale;
      const until = (calls.end[i] - this.from) * this.scale;
      const stands = this.picked === NONE || this.picked === calls.site[i];
      if (until - from >= NARROW) {
        this.drawCall(pen, calls, i, fill, stands, top + height / 2);
      } else if (stands) {
        const activity = this.activities[calls.site[i]];
        for (let pixel = Math.max(0, Math.floor(from)); pixel <= until; pixel++) {
          shares[pixel * ACTIVITIES.length + activity] += Math.min(until, pixel + 1) - Math.max(from, pixel);
        }
      }
    }
    this.drawShares(pen, shares, top, height, i - first < width);
    return i - first;
  }

  drawCall(pen, calls, i, fill, stands, middle) {
    const [start, end] = [calls.start[i], calls.end[i]];
    const unfinished = calls.repeats[i] === 0;
    const waited = unfinished ? 0 : calls.waited[i];
    pen.fillStyle = this.ink.card;
    fill(start, end);
    pen.fillStyle = unfinished ? this.ink.alarm : this.colours[this.activities[calls.site[i]]];
    pen.globalAlpha = stands ? 0.45 : 0.1;
    fill(start, end - 0.5 / this.scale);
    pen.globalAlpha = stands ? 1 : 0.1;
    fill(start + waited, end - 0.5 / this.scale);
    pen.globalAlpha = 1;
    const left = Math.max(this.x(start), this.left);
    const room = Math.min(this.x(end), this.left + this.width) - left - 8;
    if (room > 24 && this.rowHeight >= 20) {
      const site = this.job.sites[calls.site[i]];
      const fate = unfinished ? ' never returned' : '';
      const label = [nameOf(site) + fate, site.call + fate, site.call]
        .find(text => pen.measureText(text).width <= room);
      const onPale = !stands || this.x(start + waited) > left + 12;
      pen.fillStyle = onPale ? this.ink.ink : '#fff';
      pen.fillText(label ?? '', left + 4, middle + 0.5);
    }
  }

  /** Where calls are few, each fills its pixel, or the short ones would not show. */
  drawShares(pen, shares, top, height, sparse) {
    for (let at = 0; at < shares.length; at += ACTIVITIES.length) {
      let all = 0;
      for (let activity = 0; activity < ACTIVITIES.length; activity++) {
        all += shares[at + activity];
      }
      const stretch = sparse ? height / all : Math.max(height, 1 / all);
      for (let activity = 0, y = top + height; all > 0 && activity < ACTIVITIES.length; activity++) {
        const share = shares[at + activity] * stretch;
        if (share > 0) {
          pen.fillStyle = this.colours[activity];
          pen.fillRect(this.left + at / ACTIVITIES.length, y -= share, 1, share);
        }
      }
    }
  }

  /** Draws a fair sample of the messages in view, and returns how many there are. */
  drawArrows(pen) {
    const {length, sent, flight, tag} = this.job.messages;
    const isInView = i => sent[i] <= this.from + this.span && sent[i] + flight[i] >= this.from;
    let inView = 0;
    for (let i = 0; i < length; i++) {
      inView += isInView(i) ? 1 : 0;
    }
    // A fixed draw for each message keeps arrows from flickering as the view moves.
    const chance = byId('arrows').checked ? MOST_ARROWS / inView : 0;
    const isDrawn = i => (i * 0.6180339887498949) % 1 < chance;
    this.arrows = [];
    for (let i = 0, lost = 0; i < length && chance > 0; i++) {
      if (isInView(i) && (isDrawn(i) || (flight[i] === NEVER && lost++ < MOST_ARROWS))) {
        this.arrows.push(this.arrowOf(i));
      }
    }
    const strength = Math.min(0.8, Math.max(0.14, 45 / this.arrows.length));
    for (const {i, x0, y0, x1, y1} of this.arrows) {
      const lost = flight[i] === NEVER;
      pen.strokeStyle = pen.fillStyle = lost ? this.ink.alarm : this.ink.ink;
      pen.globalAlpha = lost ? 1 : tag[i] === COLLECTIVE ? strength * 0.6 : strength;
      pen.setLineDash(lost ? [3, 3] : []);
      pen.beginPath();
      pen.moveTo(x0, y0);
      pen.lineTo(x1, y1);
      pen.stroke();
      const angle = Math.atan2(y1 - y0, x1 - x0);
      pen.beginPath();
      pen.moveTo(x1, y1);
      pen.arc(x1, y1, 6, angle + Math.PI - 0.45, angle + Math.PI + 0.45);
      pen.fill();
    }
    return inView;
  }

  arrowOf(i) {
    const {sent, flight, from, to} = this.job.messages;
    const x0 = this.x(sent[i]);
    const x1 = flight[i] === NEVER ? x0 + 12 : this.x(sent[i] + flight[i]);
    const inset = Math.sign(to[i] - from[i]) * this.rowHeight * 0.2;
    return {i, x0, y0: this.middleOf(from[i]) + inset, x1, y1: this.middleOf(to[i]) - inset};
  }

  /** Returns the lines that describe what is at a point. */
  describe(x, y) {
    const row = Math.floor((y - AXIS) / this.rowHeight);
    const track = this.job.tracks[row];
    if (!track) {
      return [];
    }
    const who = `rank ${track.rank} on ${track.owner.host}${track.thread && `, thread ${track.thread}`}`;
    if (x < this.left) {
      return [who, `${percent(track.owner.inCalls, track.owner.ended - track.owner.began)} of its time in MPI`];
    }
    const i = firstEndingBy(track.calls, this.timeAt(x - 1));
    const onCall = i < track.calls.length && track.calls.start[i] <= this.timeAt(x + 1);
    if (onCall && Math.abs(y - this.middleOf(row)) <= this.rowHeight * 0.35) {
      return [...this.describeCall(track.calls, i), who];
    }
    const arrow = this.arrows?.find(({x0, y0, x1, y1}) => {
      const along = ((x - x0) * (x1 - x0) + (y - y0) * (y1 - y0)) / ((x1 - x0) ** 2 + (y1 - y0) ** 2);
      return along >= 0 && along <= 1
        && Math.hypot(x0 + along * (x1 - x0) - x, y0 + along * (y1 - y0) - y) < 4;
    });
    return arrow ? this.describeMessage(arrow.i) : [];
  }

  describeCall(calls, i) {
    const site = this.job.sites[calls.site[i]];
    const given = (name, value) => value === NONE ? '' : `${name} ${value === ANY ? 'any' : value}`;
    const took = time(calls.end[i] - calls.start[i]);
    const repeats = calls.repeats[i];
    return [
      nameOf(site),
      repeats === 0 ? `had not returned after ${took}` : repeats > 1 ? `${count(repeats)} calls in ${took}` : took,
      calls.waited[i] > 0 && `waited ${time(calls.waited[i])} for rank ${calls.awaited[i]}`,
      [given('peer', calls.peer[i]), given('tag', calls.tag[i]), calls.bytes[i] > 0 && size(calls.bytes[i]),
        this.job.comms[calls.comm[i]]].filter(Boolean).join(', '),
    ];
  }

  describeMessage(i) {
    const {flight, bytes, from, to, tag} = this.job.messages;
    const what = tag[i] === COLLECTIVE ? ', part of a collective call' : tag[i] === NONE ? '' : `, tag ${tag[i]}`;
    return [
      `rank ${this.job.tracks[from[i]].rank} → rank ${this.job.tracks[to[i]].rank}`,
      size(bytes[i]) + what,
      flight[i] === NEVER ? 'never received' : `met its receive after ${time(flight[i])}`,
    ];
  }
}

