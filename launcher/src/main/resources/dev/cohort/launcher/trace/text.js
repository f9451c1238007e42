// Formats figures and builds elements. Names from the job enter the page only as text nodes.

const byId = id => document.getElementById(id);
const colour = name => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const count = number => number.toLocaleString('en');
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;
const percent = (part, whole) => `${whole > 0 ? Math.round(100 * part / whole) : 0}%`;
const nameOf = site => site.place ? `${site.call} at ${site.place}` : site.call;

/** In the order of the library's Activity. */
const ACTIVITIES = ['send', 'receive', 'requests', 'collective', 'window', 'file'];

function scaled(value, step, units) {
  let unit = 0;
  for (; value >= 999.5 && unit < units.length - 1; unit++) {
    value /= step;
  }
  return `${value >= 100 ? Math.round(value) : Number(value.toPrecision(3))} ${units[unit]}`;
}

const time = nanos => scaled(nanos, 1000, ['ns', 'µs', 'ms', 's']);
const size = bytes => scaled(bytes, 1024, ['B', 'KiB', 'MiB', 'GiB', 'TiB']);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function swatch(name) {
  const made = element('span', 'swatch');
  made.style.background = `var(--${name})`;
  return made;
}

/** Shows some lines beside the pointer, or nothing if there are none. */
function showTip(event, lines) {
  const tip = byId('tip');
  tip.replaceChildren(...lines.filter(Boolean).map(line => element('div', '', line)));
  tip.hidden = lines.length === 0;
  const beside = (at, extent, room) => at + 14 + extent > room ? Math.max(0, at - 14 - extent) : at + 14;
  tip.style.left = '0';
  tip.style.top = `${beside(event.clientY, tip.offsetHeight, innerHeight)}px`;
  tip.style.left = `${beside(event.clientX, tip.offsetWidth, innerWidth - 16)}px`;
}

/** Clears a canvas at a height, and returns a pen that counts in CSS pixels. */
function penFor(canvas, height) {
  canvas.style.height = `${height}px`;
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = canvas.getContext('2d');
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = '11px system-ui, sans-serif';
  pen.textBaseline = 'middle';
  return pen;
}

