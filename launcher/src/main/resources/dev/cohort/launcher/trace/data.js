// Reads what Page.java has written. Calls and messages become columns of typed arrays.

/** What a peer or a tag is if the call has none, or takes any. */
const NONE = -1;
const ANY = -2;

/** The tag of a collective call's message. */
const COLLECTIVE = -2;

/** The flight of a message that no receive has matched. */
const NEVER = -1;

async function unpack(base64) {
  const text = atob(base64);
  const packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) {
    packed[i] = text.charCodeAt(i);
  }
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream('gzip'));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** Returns a function that returns the next number. Bit operators would cut it to 32 bits. */
function numbersIn(bytes) {
  let at = 0;
  return () => {
    let byte = bytes[at++];
    const negative = byte & 1;
    let value = (byte & 127) >> 1;
    for (let weight = 64; byte > 127; weight *= 128) {
      byte = bytes[at++];
      value += (byte & 127) * weight;
    }
    return negative ? -value - 1 : value;
  };
}

function readCalls(next, length) {
  const [start, end, bytes, waited] = Array.from({length: 4}, () => new Float64Array(length));
  const [site, repeats, comm, peer, tag, awaited] =
    Array.from({length: 6}, () => new Int32Array(length));
  for (let i = 0, now = 0; i < length; i++) {
    start[i] = now += next();
    end[i] = now += next();
    site[i] = next();
    repeats[i] = next();
    comm[i] = next();
    bytes[i] = next();
    peer[i] = next();
    tag[i] = next();
    waited[i] = next();
    awaited[i] = next();
  }
  return {length, start, end, site, repeats, comm, bytes, peer, tag, waited, awaited};
}

function readMessages(next, length) {
  const [sent, flight, bytes] = Array.from({length: 3}, () => new Float64Array(length));
  const [from, to, tag] = Array.from({length: 3}, () => new Int32Array(length));
  for (let i = 0, now = 0; i < length; i++) {
    sent[i] = now += next();
    flight[i] = next();
    bytes[i] = next();
    from[i] = next();
    to[i] = next();
    tag[i] = next();
  }
  return {length, sent, flight, bytes, from, to, tag};
}

async function readJob() {
  const job = JSON.parse(byId('job').textContent);
  const next = numbersIn(await unpack(byId('events').textContent));
  byId('events').remove();
  const ranks = new Map(job.ranks.map(rank => [rank.rank, rank]));
  for (const track of job.tracks) {
    track.owner = ranks.get(track.rank);
    track.calls = readCalls(next, track.count);
  }
  job.messages = readMessages(next, job.messageCount);
  job.unfinished = job.tracks
    .filter(({calls}) => calls.repeats.at(-1) === 0)
    .map(({rank, calls}) =>
      ({rank, site: job.sites[calls.site.at(-1)], time: calls.end.at(-1) - calls.start.at(-1)}))
    .sort((a, b) => b.time - a.time);
  job.isCut = job.ranks.some(rank => rank.isCut);
  return job;
}

